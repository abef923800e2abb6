openapi: 3.0.3
info:
  title: Overread
  version: '1'
  description: Blind double reading, adjudication and export of clinical text.
paths:
  /api/v1/audit/:
    get:
      operationId: installation_audit_list
      description: Who did what, oldest first. Leads see a study's trail; administrators,
        the server's.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEventPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/audit.csv:
    get:
      operationId: installation_audit_csv
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/audit.jsonl:
    get:
      operationId: installation_audit_jsonl
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/receipts/{study}/:
    get:
      operationId: receipts_retrieve
      description: The receipt of a destroyed study, for its last leads and for administrators.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/receipts/{study}/audit/:
    get:
      operationId: receipt_audit_list
      description: Who did what, oldest first. Leads see a study's trail; administrators,
        the server's.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEventPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/receipts/{study}/audit.csv:
    get:
      operationId: receipt_audit_csv
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/receipts/{study}/audit.jsonl:
    get:
      operationId: receipt_audit_jsonl
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/schemes/from-redcap/:
    post:
      operationId: schemes_from_redcap_create
      description: Turn a REDCap data dictionary into `tasks` for a study. Nothing
        is stored.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      tags:
      - studies
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DictionaryRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Carried'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/:
    get:
      operationId: studies_list
      description: The studies of which you are a member.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      tags:
      - studies
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StudyPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: studies_create
      description: Create a study, and lead it. For administrators, and for the leads
        of other studies.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      tags:
      - studies
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewStudyRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/:
    get:
      operationId: studies_retrieve
      description: The study and its settings.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - studies
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: studies_partial_update
      description: Change the settings that are given.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - studies
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/active-learning/:
    get:
      operationId: active_learning_retrieve
      description: What has been drawn, the standing queue, and whether more labels
        still help.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - active-learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActiveLearning'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/active-learning/draws/:
    get:
      operationId: active_learning_draws_list
      description: Every draw, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - active-learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ActiveDrawPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: active_learning_draws_create
      description: Queue the train reports that the model is least sure of. The job's
        result is the draw.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - active-learning
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewActiveDrawRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/active-learning/queue/:
    post:
      operationId: active_learning_queue_create
      description: Start the standing queue, or replace its settings. It draws whenever
        the readers run low.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - active-learning
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewStandingQueueRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StandingQueue'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    delete:
      operationId: active_learning_queue_destroy
      description: Stop it. What it has drawn stays before the readers.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - active-learning
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/agreement/:
    get:
      operationId: agreement_retrieve
      description: Agreement between readers on each task. Every figure has its n
        and a 95% interval, or a reason.
      parameters:
      - in: query
        name: kappa
        schema:
          type: number
          format: double
        description: Plan for this kappa, not the one seen so far.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: width
        schema:
          type: number
          format: double
        description: 'Adds a `plan` to each task: the double reads for a kappa interval
          this wide.'
      tags:
      - agreement
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  tasks:
                    type: object
                    additionalProperties:
                      oneOf:
                      - type: object
                        properties:
                          n:
                            type: integer
                          percent_agreement:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          cohen_kappa:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          disagreements:
                            type: integer
                          fleiss_kappa:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          krippendorff_alpha:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          gwet_ac1:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          linear_kappa:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          quadratic_kappa:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          ordinal_alpha:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          title:
                            type: string
                          ordinal:
                            type: boolean
                          unassisted:
                            type: object
                            properties:
                              n:
                                type: integer
                              percent_agreement:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              cohen_kappa:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              disagreements:
                                type: integer
                              fleiss_kappa:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              krippendorff_alpha:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              gwet_ac1:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              linear_kappa:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              quadratic_kappa:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              ordinal_alpha:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                            required:
                            - cohen_kappa
                            - disagreements
                            - fleiss_kappa
                            - gwet_ac1
                            - krippendorff_alpha
                            - n
                            - percent_agreement
                          pairs:
                            type: array
                            items:
                              type: object
                              description: The first annotator's labels are the rows
                                of `confusion`.
                              properties:
                                n:
                                  type: integer
                                percent_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                cohen_kappa:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                annotators:
                                  type: array
                                  items:
                                    type: string
                                confusion:
                                  type: array
                                  items:
                                    type: array
                                    items:
                                      type: integer
                                asymptotic_interval:
                                  type: object
                                  properties:
                                    low:
                                      type: number
                                      format: double
                                    high:
                                      type: number
                                      format: double
                                  required:
                                  - high
                                  - low
                                  nullable: true
                                linear_kappa:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                quadratic_kappa:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                              required:
                              - annotators
                              - asymptotic_interval
                              - cohen_kappa
                              - confusion
                              - n
                              - percent_agreement
                          confusion:
                            type: object
                            description: 'With two readers, their table. With more,
                              no annotators: each clash is counted above the diagonal.'
                            properties:
                              annotators:
                                type: array
                                items:
                                  type: string
                                nullable: true
                              counts:
                                type: array
                                items:
                                  type: array
                                  items:
                                    type: integer
                            required:
                            - annotators
                            - counts
                          labels:
                            type: array
                            items:
                              type: object
                              description: One label against all the others.
                              properties:
                                code:
                                  type: string
                                name:
                                  type: string
                                answers:
                                  type: integer
                                final_labels:
                                  type: integer
                                specific_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                percent_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                cohen_kappa:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                gwet_ac1:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                              required:
                              - answers
                              - code
                              - cohen_kappa
                              - final_labels
                              - gwet_ac1
                              - name
                              - percent_agreement
                              - specific_agreement
                          readers:
                            type: array
                            items:
                              type: object
                              properties:
                                annotator:
                                  type: string
                                answers:
                                  type: integer
                                final:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - n
                                  - percent_agreement
                                gold:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - n
                                  - percent_agreement
                                calibration:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - n
                                  - percent_agreement
                                repeats:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - n
                                  - percent_agreement
                                lean:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                              required:
                              - annotator
                              - answers
                              - calibration
                              - final
                              - gold
                              - lean
                              - repeats
                          slices:
                            type: object
                            description: '`whole` is every report with two readings.
                              A time slice is named by the first day of its `period`.'
                            properties:
                              whole:
                                type: object
                                properties:
                                  n:
                                    type: integer
                                  percent_agreement:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                  cohen_kappa:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                  name:
                                    type: string
                                  fleiss_kappa:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                required:
                                - cohen_kappa
                                - fleiss_kappa
                                - n
                                - name
                                - percent_agreement
                              batch:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    name:
                                      type: string
                                    fleiss_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - fleiss_kappa
                                  - n
                                  - name
                                  - percent_agreement
                              site:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    name:
                                      type: string
                                    fleiss_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - fleiss_kappa
                                  - n
                                  - name
                                  - percent_agreement
                              guideline:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    name:
                                      type: string
                                    fleiss_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - fleiss_kappa
                                  - n
                                  - name
                                  - percent_agreement
                              time:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    cohen_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    name:
                                      type: string
                                    fleiss_kappa:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - cohen_kappa
                                  - fleiss_kappa
                                  - n
                                  - name
                                  - percent_agreement
                              period:
                                enum:
                                - day
                                - week
                                - month
                                - quarter
                                - year
                                type: string
                            required:
                            - batch
                            - guideline
                            - period
                            - site
                            - time
                            - whole
                          anchoring:
                            type: object
                            description: How often answers matched the model. `paired_difference`
                              is assisted minus blind on one report.
                            properties:
                              assisted:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              blind:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              paired_difference:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                            required:
                            - assisted
                            - blind
                            - paired_difference
                          left_out:
                            type: object
                            description: Answers that are not in the headline figures.
                              One revised after unblinding still counts as it was.
                            properties:
                              single_reads:
                                type: integer
                              excluded:
                                type: integer
                              retired:
                                type: integer
                              calibration:
                                type: integer
                              gold:
                                type: integer
                              repeats:
                                type: integer
                              earlier_rounds:
                                type: integer
                              after_unblinding:
                                type: integer
                              not_applicable:
                                type: integer
                            required:
                            - after_unblinding
                            - calibration
                            - earlier_rounds
                            - excluded
                            - gold
                            - repeats
                            - retired
                            - single_reads
                          notes:
                            type: array
                            items:
                              type: string
                          plan:
                            type: object
                            description: Double reads for a kappa interval of `width`,
                              from the `observed` spread or an `assumed` kappa.
                            properties:
                              width:
                                type: number
                                format: double
                              basis:
                                enum:
                                - observed
                                - assumed
                                type: string
                              kappa:
                                type: number
                                format: double
                              total:
                                type: integer
                              more:
                                type: integer
                            required:
                            - basis
                            - kappa
                            - more
                            - total
                            - width
                        required:
                        - anchoring
                        - cohen_kappa
                        - confusion
                        - disagreements
                        - fleiss_kappa
                        - gwet_ac1
                        - krippendorff_alpha
                        - labels
                        - left_out
                        - n
                        - notes
                        - ordinal
                        - pairs
                        - percent_agreement
                        - readers
                        - slices
                        - title
                        - unassisted
                      - type: object
                        description: Agreement on a task whose answers are not single
                          labels.
                        properties:
                          n:
                            type: integer
                          percent_agreement:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          masi_alpha:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          krippendorff_alpha:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          icc:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          interval_alpha:
                            type: object
                            description: A value with its 95% interval, or no value
                              and the reason why.
                            properties:
                              value:
                                type: number
                                format: double
                                nullable: true
                              low:
                                type: number
                                format: double
                                nullable: true
                              high:
                                type: number
                                format: double
                                nullable: true
                              n:
                                type: integer
                              patients:
                                type: integer
                              method:
                                enum:
                                - jackknife
                                - exact
                                - F
                                type: string
                              reason:
                                type: string
                            required:
                            - high
                            - low
                            - n
                            - value
                          bland_altman:
                            type: object
                            description: Bland and Altman's 95% limits of agreement.
                              A difference is the first reader less the second.
                            properties:
                              mean_difference:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              sd:
                                type: number
                                format: double
                                nullable: true
                              lower_limit:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              upper_limit:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                            required:
                            - lower_limit
                            - mean_difference
                            - sd
                            - upper_limit
                          disagreements:
                            type: integer
                          labels:
                            type: array
                            items:
                              type: object
                              description: One label against all the others.
                              properties:
                                code:
                                  type: string
                                name:
                                  type: string
                                answers:
                                  type: integer
                                final_labels:
                                  type: integer
                                specific_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                percent_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                cohen_kappa:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                gwet_ac1:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                              required:
                              - answers
                              - code
                              - cohen_kappa
                              - final_labels
                              - gwet_ac1
                              - name
                              - percent_agreement
                              - specific_agreement
                          points:
                            type: array
                            items:
                              type: object
                              description: '`n` pairs of readings with this mean and
                                difference.'
                              properties:
                                mean:
                                  type: number
                                  format: double
                                difference:
                                  type: number
                                  format: double
                                n:
                                  type: integer
                              required:
                              - difference
                              - mean
                              - n
                          unit:
                            type: string
                          title:
                            type: string
                          kind:
                            type: string
                          unassisted:
                            type: object
                            properties:
                              n:
                                type: integer
                              percent_agreement:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              masi_alpha:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              krippendorff_alpha:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              icc:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              interval_alpha:
                                type: object
                                description: A value with its 95% interval, or no
                                  value and the reason why.
                                properties:
                                  value:
                                    type: number
                                    format: double
                                    nullable: true
                                  low:
                                    type: number
                                    format: double
                                    nullable: true
                                  high:
                                    type: number
                                    format: double
                                    nullable: true
                                  n:
                                    type: integer
                                  patients:
                                    type: integer
                                  method:
                                    enum:
                                    - jackknife
                                    - exact
                                    - F
                                    type: string
                                  reason:
                                    type: string
                                required:
                                - high
                                - low
                                - n
                                - value
                              bland_altman:
                                type: object
                                description: Bland and Altman's 95% limits of agreement.
                                  A difference is the first reader less the second.
                                properties:
                                  mean_difference:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                  sd:
                                    type: number
                                    format: double
                                    nullable: true
                                  lower_limit:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                  upper_limit:
                                    type: object
                                    description: A value with its 95% interval, or
                                      no value and the reason why.
                                    properties:
                                      value:
                                        type: number
                                        format: double
                                        nullable: true
                                      low:
                                        type: number
                                        format: double
                                        nullable: true
                                      high:
                                        type: number
                                        format: double
                                        nullable: true
                                      n:
                                        type: integer
                                      patients:
                                        type: integer
                                      method:
                                        enum:
                                        - jackknife
                                        - exact
                                        - F
                                        type: string
                                      reason:
                                        type: string
                                    required:
                                    - high
                                    - low
                                    - n
                                    - value
                                required:
                                - lower_limit
                                - mean_difference
                                - sd
                                - upper_limit
                              disagreements:
                                type: integer
                            required:
                            - disagreements
                            - n
                            - percent_agreement
                          pairs:
                            type: array
                            items:
                              type: object
                              properties:
                                n:
                                  type: integer
                                percent_agreement:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                masi_alpha:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                krippendorff_alpha:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                icc:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                interval_alpha:
                                  type: object
                                  description: A value with its 95% interval, or no
                                    value and the reason why.
                                  properties:
                                    value:
                                      type: number
                                      format: double
                                      nullable: true
                                    low:
                                      type: number
                                      format: double
                                      nullable: true
                                    high:
                                      type: number
                                      format: double
                                      nullable: true
                                    n:
                                      type: integer
                                    patients:
                                      type: integer
                                    method:
                                      enum:
                                      - jackknife
                                      - exact
                                      - F
                                      type: string
                                    reason:
                                      type: string
                                  required:
                                  - high
                                  - low
                                  - n
                                  - value
                                bland_altman:
                                  type: object
                                  description: Bland and Altman's 95% limits of agreement.
                                    A difference is the first reader less the second.
                                  properties:
                                    mean_difference:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    sd:
                                      type: number
                                      format: double
                                      nullable: true
                                    lower_limit:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                    upper_limit:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - lower_limit
                                  - mean_difference
                                  - sd
                                  - upper_limit
                                disagreements:
                                  type: integer
                                annotators:
                                  type: array
                                  items:
                                    type: string
                              required:
                              - annotators
                              - disagreements
                              - n
                              - percent_agreement
                          readers:
                            type: array
                            items:
                              type: object
                              properties:
                                annotator:
                                  type: string
                                answers:
                                  type: integer
                                final:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - n
                                  - percent_agreement
                                gold:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - n
                                  - percent_agreement
                                calibration:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - n
                                  - percent_agreement
                                repeats:
                                  type: object
                                  properties:
                                    n:
                                      type: integer
                                    percent_agreement:
                                      type: object
                                      description: A value with its 95% interval,
                                        or no value and the reason why.
                                      properties:
                                        value:
                                          type: number
                                          format: double
                                          nullable: true
                                        low:
                                          type: number
                                          format: double
                                          nullable: true
                                        high:
                                          type: number
                                          format: double
                                          nullable: true
                                        n:
                                          type: integer
                                        patients:
                                          type: integer
                                        method:
                                          enum:
                                          - jackknife
                                          - exact
                                          - F
                                          type: string
                                        reason:
                                          type: string
                                      required:
                                      - high
                                      - low
                                      - n
                                      - value
                                  required:
                                  - n
                                  - percent_agreement
                              required:
                              - annotator
                              - answers
                              - calibration
                              - final
                              - gold
                              - repeats
                          left_out:
                            type: object
                            description: Answers that are not in the headline figures.
                              One revised after unblinding still counts as it was.
                            properties:
                              single_reads:
                                type: integer
                              excluded:
                                type: integer
                              retired:
                                type: integer
                              calibration:
                                type: integer
                              gold:
                                type: integer
                              repeats:
                                type: integer
                              earlier_rounds:
                                type: integer
                              after_unblinding:
                                type: integer
                              not_applicable:
                                type: integer
                            required:
                            - after_unblinding
                            - calibration
                            - earlier_rounds
                            - excluded
                            - gold
                            - repeats
                            - retired
                            - single_reads
                          notes:
                            type: array
                            items:
                              type: string
                        required:
                        - disagreements
                        - kind
                        - left_out
                        - n
                        - notes
                        - pairs
                        - percent_agreement
                        - readers
                        - title
                        - unassisted
                  seconds:
                    type: object
                    description: The median time spent on a reading.
                    properties:
                      assisted:
                        type: object
                        description: A value with its 95% interval, or no value and
                          the reason why.
                        properties:
                          value:
                            type: number
                            format: double
                            nullable: true
                          low:
                            type: number
                            format: double
                            nullable: true
                          high:
                            type: number
                            format: double
                            nullable: true
                          n:
                            type: integer
                          patients:
                            type: integer
                          method:
                            enum:
                            - jackknife
                            - exact
                            - F
                            type: string
                          reason:
                            type: string
                        required:
                        - high
                        - low
                        - n
                        - value
                      blind:
                        type: object
                        description: A value with its 95% interval, or no value and
                          the reason why.
                        properties:
                          value:
                            type: number
                            format: double
                            nullable: true
                          low:
                            type: number
                            format: double
                            nullable: true
                          high:
                            type: number
                            format: double
                            nullable: true
                          n:
                            type: integer
                          patients:
                            type: integer
                          method:
                            enum:
                            - jackknife
                            - exact
                            - F
                            type: string
                          reason:
                            type: string
                        required:
                        - high
                        - low
                        - n
                        - value
                    required:
                    - assisted
                    - blind
                required:
                - seconds
                - tasks
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/assignments/:
    get:
      operationId: assignments_list
      description: Your own readings, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedReadingPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/assignments/{assignment}/correct/:
    post:
      operationId: assignments_correct_create
      description: Replace your reading with a new revision, until the report has
        been adjudicated.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: assignment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReadingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedReading'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/assignments/{assignment}/exclude/:
    post:
      operationId: assignments_exclude_create
      description: Take the report out of the study. A lead can restore it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: assignment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExclusionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/assignments/{assignment}/skip/:
    post:
      operationId: assignments_skip_create
      description: Leave the report to the other readers.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: assignment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    delete:
      operationId: assignments_skip_destroy
      description: Undo the skip, so that `next` gives this report again. 409 means
        that others have taken it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: assignment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/assignments/{assignment}/submit/:
    post:
      operationId: assignments_submit_create
      description: Answer every task that applies. The same answers again are harmless;
        other answers get 409.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: assignment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - assignments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmissionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedReading'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/audit/:
    get:
      operationId: audit_list
      description: Who did what, oldest first. Leads see a study's trail; administrators,
        the server's.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AuditEventPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/audit.csv:
    get:
      operationId: audit_csv
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/audit.jsonl:
    get:
      operationId: audit_jsonl
      description: The trail, streamed.
      parameters:
      - in: query
        name: actor
        schema:
          type: string
          minLength: 1
        description: A user name, `(operator)` or `(anonymous)`.
      - in: query
        name: event
        schema:
          type: string
          minLength: 1
        description: Such as `corpus.exported`.
      - in: query
        name: report
        schema:
          type: string
          minLength: 1
        description: A public id or an accession number. Lists and exports that held
          it count too.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first day, in the server's time zone.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last day.
      tags:
      - audit
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/batches/:
    get:
      operationId: batches_list
      description: Every batch, with how it was drawn and how far it has been read.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: batches_create
      description: Draw a batch from the pool, or make one of calibration, hidden
        gold or hidden repeats.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewBatchRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/batches/{batch}/:
    get:
      operationId: batches_retrieve
      description: One batch.
      parameters:
      - in: path
        name: batch
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: batches_partial_update
      description: Change the settings that are given. A new number of readers applies
        to reports not yet begun.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: batch
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedBatchSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/batches/{batch}/items/:
    get:
      operationId: batches_items_list
      description: The batch's reports, each with its stratum and its probability
        of being drawn.
      parameters:
      - in: path
        name: batch
        schema:
          type: integer
        required: true
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchItemPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/batches/{batch}/return/:
    post:
      operationId: batches_return_create
      description: Send back to the pool the reports that nobody has begun.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: batch
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - batches
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/close/:
    post:
      operationId: close_create
      description: Make the study read-only. A change then gets 409, with the code
        `study_closed`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloseRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/:
    get:
      operationId: cohort_retrieve
      description: How many reports and patients pass a filter.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: level
        schema:
          enum:
          - report
          - patient
          type: string
          x-spec-enum-id: d75a0c71a92a1ffe
          default: report
          minLength: 1
        description: |-
          * `report` - report
          * `patient` - patient
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CohortCount'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/cancel/:
    post:
      operationId: cohort_cancel_create
      description: Stop classifying. What is done is kept.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Classification'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/classifications/:
    get:
      operationId: cohort_classifications_list
      description: Each model's classification of the cohort, with its progress. Newest
        first, on one page.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ClassificationPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: cohort_classifications_create
      description: Classify every report, or go on after a failure or a cancellation.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewClassificationRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Classification'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/export.csv:
    get:
      operationId: cohort_export_csv
      description: The reports or patients that pass, with the origin of each label,
        streamed.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: level
        schema:
          enum:
          - report
          - patient
          type: string
          x-spec-enum-id: d75a0c71a92a1ffe
          default: report
          minLength: 1
        description: |-
          * `report` - report
          * `patient` - patient
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: Give labels by name, not by code.
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add the source's ids. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: false
        description: Add each report's text.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports passed the filter when the export began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports that are in use: filtered=0,
                unclassified=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/export.jsonl:
    get:
      operationId: cohort_export_jsonl
      description: The reports or patients that pass, with the origin of each label,
        streamed.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: level
        schema:
          enum:
          - report
          - patient
          type: string
          x-spec-enum-id: d75a0c71a92a1ffe
          default: report
          minLength: 1
        description: |-
          * `report` - report
          * `patient` - patient
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: Give labels by name, not by code.
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add the source's ids. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: false
        description: Add each report's text.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports passed the filter when the export began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports that are in use: filtered=0,
                unclassified=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/export.parquet:
    get:
      operationId: cohort_export_parquet
      description: The reports or patients that pass, with the origin of each label,
        streamed.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: level
        schema:
          enum:
          - report
          - patient
          type: string
          x-spec-enum-id: d75a0c71a92a1ffe
          default: report
          minLength: 1
        description: |-
          * `report` - report
          * `patient` - patient
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: Give labels by name, not by code.
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add the source's ids. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: false
        description: Add each report's text.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports passed the filter when the export began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports that are in use: filtered=0,
                unclassified=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/export.xlsx:
    get:
      operationId: cohort_export_xlsx
      description: The reports or patients that pass, with the origin of each label,
        streamed.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: level
        schema:
          enum:
          - report
          - patient
          type: string
          x-spec-enum-id: d75a0c71a92a1ffe
          default: report
          minLength: 1
        description: |-
          * `report` - report
          * `patient` - patient
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: Give labels by name, not by code.
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add the source's ids. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: false
        description: Add each report's text.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports passed the filter when the export began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports that are in use: filtered=0,
                unclassified=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/patients/:
    get:
      operationId: cohort_patients_list
      description: The patients with enough reports that pass. With no model, on final
        labels alone.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
          default: '0'
          pattern: ^[0-9]{1,18}$
        description: From the `next` link.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: min_reports
        schema:
          type: integer
          minimum: 1
          default: 1
        description: That a patient must have passing.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CohortPatientPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/reports/:
    get:
      operationId: cohort_reports_list
      description: The reports that pass. `labels` are people's; a task with none
        has a suggestion.
      parameters:
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that changed, or got their prediction, since this
          ISO 8601 time.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
          default: '0'
          pattern: ^[0-9]{1,18}$
        description: From the `next` link.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: max_probability
        schema:
          type: number
          format: double
      - in: query
        name: min_probability
        schema:
          type: number
          format: double
        description: Of the labels named, from 0 to 1.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the latest classification.'
      - in: query
        name: origin
        schema:
          enum:
          - final
          - predicted
          type: string
          x-spec-enum-id: c555f8a86d721737
          minLength: 1
        description: |-
          * `final` - final
          * `predicted` - predicted
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: train, dev or test.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some blind.
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CohortReportPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/cohort/send/:
    post:
      operationId: cohort_send_create
      description: Make a batch of the train reports that pass, and that the model
        is least sure of.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SendingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sent'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/crosswalk.csv:
    get:
      operationId: crosswalk_csv
      description: Every report's public ids beside its source ids and true date.
        It identifies patients.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/:
    get:
      operationId: deid_retrieve
      description: Replacements by class, in the reports' current texts.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidSummary'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/again/:
    post:
      operationId: deid_again_create
      description: De-identify every report again under the present settings, keeping
        the leads' edits.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AgainRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/audits/:
    get:
      operationId: deid_audits_list
      description: The audits of the de-identifier, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidAuditPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: deid_audits_create
      description: Draw a random sample. Check each report by posting its spans with
        `audit`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AuditDrawRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidAudit'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/audits/{audit}/:
    get:
      operationId: deid_audits_retrieve
      description: Recall, precision and leak rate over the reports checked so far,
        with 95% intervals.
      parameters:
      - in: path
        name: audit
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidAudit'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/everywhere/:
    post:
      operationId: deid_everywhere_create
      description: Add terms to those always removed, and take them out of every stored
        report.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EverywhereRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/leaks/:
    get:
      operationId: deid_leaks_list
      description: Reported leaks, oldest first. Their notes come with the report's
        comparison.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: outcome
        schema:
          enum:
          - open
          - mended
          - dismissed
          type: string
          x-spec-enum-id: d9664c66bec333e5
          default: open
          minLength: 1
        description: |-
          * `open` - open
          * `mended` - mended
          * `dismissed` - dismissed
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LeakPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/purge/:
    post:
      operationId: deid_purge_create
      description: Erase every original for good.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PurgeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/reports/{report}/:
    get:
      operationId: deid_reports_retrieve
      description: A report's original, its spans and its open leaks. Each request
        is audited.
      parameters:
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Comparison'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: deid_reports_create
      description: Replace exactly these spans. Versions that hold what is newly removed
        are blanked.
      parameters:
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MendRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Mended'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/reports/{report}/dismiss/:
    post:
      operationId: deid_reports_dismiss_create
      description: Close a report's leaks as false alarms, and show it again as it
        is.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LeaksSeenRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/settings/:
    get:
      operationId: deid_settings_retrieve
      description: The study's de-identification settings.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidSettings'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: deid_settings_partial_update
      description: Change some of them. Reports already stored follow once the study
        is de-identified again.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedDeidSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DeidSettings'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/deid/words/:
    get:
      operationId: deid_words_retrieve
      description: Removed words that many patients share, and rare capitalised words
        that stayed. This is audited.
      parameters:
      - in: query
        name: after
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          default: 0
        description: The `next` of the reply before.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Words'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: deid_words_create
      description: Decide a word for the whole study. Stored reports follow once it
        is de-identified again.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - deid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WordDecisionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/destroy/:
    post:
      operationId: destroy_create
      description: Erase the study for good. Follow it at /api/v1/receipts/{study}/,
        until `finished_at` is set.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DestroyRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/disagreements/:
    get:
      operationId: disagreements_list
      description: The disputes that you may rule on, the widest gaps first.
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
          minimum: 1
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
          pattern: ^\d{1,4}-\d{1,18}$
      - in: query
        name: kind
        schema:
          enum:
          - disagreement
          - unsure
          - reopened
          - second_look
          - calibration
          - follows
          type: string
          x-spec-enum-id: b4c93fa5dbadeb52
          minLength: 1
        description: |-
          * `disagreement` - disagreement
          * `unsure` - unsure
          * `reopened` - reopened
          * `second_look` - second_look
          * `calibration` - calibration
          * `follows` - follows
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: task
        schema:
          type: string
          minLength: 1
          default: ''
      tags:
      - disagreements
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisputePage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/endpoints/:
    get:
      operationId: endpoints_list
      description: The language models that an administrator has added.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - endpoints
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EndpointPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/endpoints/{endpoint}/consent/:
    put:
      operationId: endpoints_consent_update
      description: Give or withdraw consent to sending this endpoint text that is
        not de-identified.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: endpoint
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - endpoints
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConsentRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Endpoint'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/ethics/:
    get:
      operationId: ethics_retrieve
      description: What the study holds, until when, and who saw originals or exported.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EthicsSheet'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: ethics_partial_update
      description: Give the protocol number or the retention date.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedEthicsDetailsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EthicsSheet'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/experiments/:
    get:
      operationId: experiments_list
      description: The study's experiments, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - experiments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ExperimentPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: experiments_create
      description: Start an experiment. It counts as a look at the test split.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - experiments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewExperimentRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/experiments/{experiment}/:
    get:
      operationId: experiments_retrieve
      description: Its progress or its outcome.
      parameters:
      - in: path
        name: experiment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - experiments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/experiments/{experiment}/{table}.csv:
    get:
      operationId: experiments_table_csv
      description: One of its tables, by key.
      parameters:
      - in: path
        name: experiment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: path
        name: table
        schema:
          type: string
        required: true
      tags:
      - experiments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/experiments/{experiment}/cancel/:
    post:
      operationId: experiments_cancel_create
      description: Stop it. It can be resumed.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: experiment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - experiments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/experiments/{experiment}/resume/:
    post:
      operationId: experiments_resume_create
      description: Go on after a failure or a cancellation, keeping the cells that
        have finished.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: experiment
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - experiments
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Experiment'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.csv:
    get:
      operationId: export_csv
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.dta:
    get:
      operationId: export_dta
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/x-stata-dta:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.jsonl:
    get:
      operationId: export_jsonl
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/x-ndjson:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.parquet:
    get:
      operationId: export_parquet
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/vnd.apache.parquet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.r.zip:
    get:
      operationId: export_r_zip
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.redcap.zip:
    get:
      operationId: export_redcap_zip
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.sav:
    get:
      operationId: export_sav
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/x-spss-sav:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/export.xlsx:
    get:
      operationId: export_xlsx
      description: The corpus, streamed. By default, the reports that have at least
        one final label.
      parameters:
      - in: query
        name: all
        schema:
          type: boolean
          default: false
        description: Reports without a final label too.
      - in: query
        name: answers
        schema:
          type: boolean
          nullable: true
        description: 'Every reader''s answers. Default: in JSON Lines only.'
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: complete
        schema:
          type: boolean
          default: false
        description: Only reports with every task's final label.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 100
        description: A metadata column, year or icd_codes.
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: names
        schema:
          type: boolean
          default: false
        description: A table for analysis, with labels by name.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: rows
        schema:
          enum:
          - report
          - reading
          - patient
          type: string
          x-spec-enum-id: 22b37e738cc1cd2a
          minLength: 1
        description: |-
          A table for analysis, with a row for each.

          * `report` - report
          * `reading` - reading
          * `patient` - patient
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: source_ids
        schema:
          type: boolean
          default: false
        description: Add `source_id`. For leads only.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: text
        schema:
          type: boolean
          default: true
        description: False gives ids and labels alone.
      - in: query
        name: text_answers
        schema:
          type: boolean
          default: false
        description: Add the answers to text questions.
      - in: query
        name: unblind
        schema:
          type: boolean
          default: false
        description: Go on, although you could still read some of these reports blind.
      tags:
      - export
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-Reports:
              schema:
                type: string
              description: How many reports the export held when it began.
            Overread-Left-Out:
              schema:
                type: string
              description: 'The study''s other reports: filtered=0, excluded=0, hidden=0,
                unlabelled=0.'
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/guideline/:
    get:
      operationId: guideline_retrieve
      description: The current version.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - guideline
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Guideline'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: guideline_create
      description: Publish the next version, whole.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - guideline
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GuidelineRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Guideline'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/:
    get:
      operationId: imports_list
      description: Every import, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListedImportPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: imports_create
      description: Import files of reports. A column that is not named is found by
        its name, or asked about.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ReportsUploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/:
    get:
      operationId: imports_retrieve
      description: An import's state and counts, what it understood, and what it asks.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/columns/:
    get:
      operationId: imports_columns_retrieve
      description: A waiting upload's columns, with their first values. This is audited
        as a view of originals.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FileColumns'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: imports_columns_create
      description: Go on with a waiting upload. These choices are added to those that
        came with it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ColumnChoicesRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/discard/:
    post:
      operationId: imports_discard_create
      description: Delete an upload that waits or was interrupted. What it had already
        stored stays.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/resume/:
    post:
      operationId: imports_resume_create
      description: Go on with an interrupted import.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/skipped.csv:
    get:
      operationId: imports_skipped_csv
      description: Every row that was skipped, and why.
      parameters:
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/{number}/undo/:
    post:
      operationId: imports_undo_create
      description: Erase the reports that an import added, and put back those that
        it changed.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: number
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/flagged/:
    get:
      operationId: imports_flagged_list
      description: Reports that the source corrected after they were read, or that
        nearly repeat an earlier one.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: reason
        schema:
          enum:
          - corrected
          - near_duplicate
          type: string
          x-spec-enum-id: 0de630d7cf11ea26
          minLength: 1
        description: |-
          `corrected` after it was read.

          * `corrected` - corrected
          * `near_duplicate` - near_duplicate
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FlaggedReportPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/labels/:
    post:
      operationId: imports_labels_create
      description: Import readings or final labels from a table, a REDCap export or
        Label Studio's JSON.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/LabelsUploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/imports/predictions/:
    post:
      operationId: imports_predictions_create
      description: Import an outside model's predictions as suggestions.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - imports
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PredictionsUploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Import'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/jobs/:
    get:
      operationId: jobs_list
      description: The study's background jobs, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: state
        schema:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          x-spec-enum-id: d0f8882160c32251
          minLength: 1
        description: |-
          * `queued` - queued
          * `running` - running
          * `done` - done
          * `failed` - failed
          * `cancelled` - cancelled
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListedJobPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/jobs/{job}/:
    get:
      operationId: jobs_retrieve
      description: A job's progress, and then its result or its error.
      parameters:
      - in: path
        name: job
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/jobs/{job}/cancel/:
    post:
      operationId: jobs_cancel_create
      description: Stop a job at its next step. One that has already ended stays as
        it is.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: job
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/jobs/{job}/retry/:
    post:
      operationId: jobs_retry_create
      description: Run a failed or cancelled job again. One that is waiting or running
        stays as it is.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: job
        schema:
          type: integer
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - jobs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/members/:
    get:
      operationId: members_list
      description: Everyone who is or was a member.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - members
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MemberPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: members_create
      description: Give a person roles, beside any that they hold. A new account needs
        a set-password link.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - members
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InvitationRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/members/{name}/:
    patch:
      operationId: members_partial_update
      description: Change a member's roles or quota, or deactivate them.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - members
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMemberChangeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Member'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/members/{name}/link/:
    post:
      operationId: members_link_create
      description: Issue a set-password link, which works once, within a week.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - members
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Link'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/:
    get:
      operationId: models_list
      description: Every version and outside model, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Registry'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: models_create
      description: Train a version. 409 says how many more labels are needed.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrainingRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/:
    get:
      operationId: models_retrieve
      description: A version or an outside model, with all its scores.
      parameters:
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/activate/:
    post:
      operationId: models_activate_create
      description: Show readers this model's suggestions. Activating an older version
        rolls back.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Model'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/bundle/:
    get:
      operationId: models_bundle_retrieve
      description: Download the bundle that was last made of this version.
      parameters:
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: models_bundle_create
      description: Make a bundle of this version.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BundlingRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/errors/:
    get:
      operationId: models_errors_retrieve
      description: The reports that it got wrong when scored on dev, the most confident
        first.
      parameters:
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: task
        schema:
          type: string
          minLength: 1
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DevErrors'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/learning-curve/:
    post:
      operationId: models_learning_curve_create
      description: Train with this version's settings on growing shares of the train
        labels.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/scores/:
    post:
      operationId: models_scores_create
      description: Score on the final labels as they are now. Each scoring on test
        counts as a look.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScoringRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/{model}/vocabulary/:
    get:
      operationId: models_vocabulary_retrieve
      description: The words that a bundle of this version would hold. Read them before
        sharing it.
      parameters:
      - in: path
        name: model
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vocabulary'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/compare/:
    post:
      operationId: models_compare_create
      description: Score two models on the same reports. The job's result has the
        first's scores less the second's.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ComparisonRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/import/:
    post:
      operationId: models_import_create
      description: Add another installation's bundle as a version, scored on this
        study's dev labels.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/BundleFileRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/phrases/:
    get:
      operationId: models_phrases_retrieve
      description: The rules that suggest labels with no training.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Phrases'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: models_phrases_partial_update
      description: Edit the rules of the tasks that are named, or turn all rules on
        or off.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPhrasesRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Phrases'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/phrases/matches/:
    post:
      operationId: models_phrases_matches_create
      description: What a task's rules, or a draft of them, match in train reports.
        Nothing is saved.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DraftRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matches'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/rules/:
    get:
      operationId: models_rules_retrieve
      description: The keyword patterns and ICD codes that are scored as baselines.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rules'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: models_rules_partial_update
      description: Replace the lists of the tasks that are named.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRulesRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rules'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    delete:
      operationId: models_rules_destroy
      description: Go back to the shipped lists.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Rules'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/models/vectors/:
    post:
      operationId: models_vectors_create
      description: Supply word vectors, for trainings with the `file` embedding.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - models
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/VectorsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Vectors'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/next/:
    post:
      operationId: next_create
      description: Take the next report. Asking again gives the same one; 204 means
        that there is no work.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - next
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Assignment'
          description: ''
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/predict/:
    post:
      operationId: predict_create
      description: Label texts without storing them, as `overread predict` does.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - predict
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PredictingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Predictions'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prevalence/:
    get:
      operationId: prevalence_retrieve
      description: Each label's share of the cohort, with 95% intervals. As `overread
        prevalence --json`.
      parameters:
      - in: query
        name: batch
        schema:
          type: integer
        description: 'Default: the sample with most reports to check a model.'
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
          default: ''
        description: 'A model''s name, such as v3. Default: the classification whose
          model has seen least of the sample.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Prevalence'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prevalence/sample/:
    post:
      operationId: prevalence_sample_create
      description: Draw a random sample whose readers see no suggestions, to check
        the model's counts.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - cohort
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSampleRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Batch'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/progress/:
    get:
      operationId: progress_retrieve
      description: The figures of the overview page.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - progress
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Progress'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/:
    get:
      operationId: prompts_list
      description: Every version of the prompt, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PromptPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: prompts_create
      description: Make a version from today's scheme and guideline. This sends nothing.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewPromptRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PromptInFull'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/:
    get:
      operationId: prompts_retrieve
      description: A version, with what it has answered and cost.
      parameters:
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PromptInFull'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/disagreements/:
    get:
      operationId: prompts_disagreements_retrieve
      description: Up to 50 train reports on which it differs from the final labels.
      parameters:
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Disagreements'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/failures/:
    get:
      operationId: prompts_failures_list
      description: The reports that it left without a suggestion, and why.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FailurePage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/runs/:
    post:
      operationId: prompts_runs_create
      description: Send the reports that it has not answered yet. A long job may be
        `continued_by` another.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/size/:
    get:
      operationId: prompts_size_retrieve
      description: How large a run would be.
      parameters:
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000000
          minimum: 1
        description: A random sample of this many. A trial takes 20 unless told.
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: query
        name: retry
        schema:
          type: boolean
          default: false
        description: Also ask again after refusals and bad replies.
      - in: query
        name: scope
        schema:
          enum:
          - trial
          - dev
          - test
          - queue
          - pool
          - all
          type: string
          x-spec-enum-id: eefd7ae4606ddf75
          minLength: 1
        description: |-
          * `trial` - Labelled training reports, as a trial
          * `dev` - Labelled validation reports, to compare versions
          * `test` - Labelled test reports, for the final score
          * `queue` - Training reports that wait for readers
          * `pool` - Unlabelled training reports, to teach a fast model
          * `all` - Every report, for a cohort
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RunSize'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/prompts/{prompt}/stop/:
    post:
      operationId: prompts_stop_create
      description: Cancel its runs, and show readers no more of its suggestions.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: prompt
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - prompts
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PromptInFull'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/releases/:
    get:
      operationId: releases_list
      description: The study's releases, oldest first.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - releases
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReleasePage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: releases_create
      description: Ask a worker to freeze a release. It can be downloaded once its
        state is `ready`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - releases
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewReleaseRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Release'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/releases/{name}/:
    get:
      operationId: releases_retrieve
      description: A release's state, counts and checksums.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - releases
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Release'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/releases/{name}/download/:
    get:
      operationId: releases_download_retrieve
      description: The release's zip, the same bytes every time. 409 unless it is
        ready.
      parameters:
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: unblind
        schema:
          type: boolean
        description: Go on, although you could still read some of these reports blind.
      tags:
      - releases
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/releases/{name}/withdraw/:
    post:
      operationId: releases_withdraw_create
      description: Delete the release's file for good. Its name, card and checksums
        stay.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: name
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - releases
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Release'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reopen/:
    post:
      operationId: reopen_create
      description: Let a closed study be changed again.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - ethics
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Study'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/report.html:
    get:
      operationId: report_html
      description: The study report, as one file that prints well. It holds no report
        text.
      parameters:
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
        description: Break down by these columns alone.
      - in: query
        name: min_cell
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 5
        description: Smaller counts of patients' characteristics and labels are hidden.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
        description: By default the active model.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - report
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/html:
              schema:
                type: string
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/report.json:
    get:
      operationId: report_json
      description: The study report's tables and draft methods.
      parameters:
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
        description: Break down by these columns alone.
      - in: query
        name: min_cell
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 5
        description: Smaller counts of patients' characteristics and labels are hidden.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
        description: By default the active model.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - report
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StudyReport'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/report.zip:
    get:
      operationId: report_zip
      description: The study report, with each of its tables as a CSV file.
      parameters:
      - in: query
        name: metadata
        schema:
          type: array
          items:
            type: string
            minLength: 1
        description: Break down by these columns alone.
      - in: query
        name: min_cell
        schema:
          type: integer
          maximum: 100
          minimum: 1
          default: 5
        description: Smaller counts of patients' characteristics and labels are hidden.
      - in: query
        name: model
        schema:
          type: string
          minLength: 1
        description: By default the active model.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - report
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema:
                type: string
                format: binary
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/:
    get:
      operationId: reports_list
      description: Oldest first. A slow search may give a short page, so follow `next`
        until it is null.
      summary: List the reports
      parameters:
      - in: query
        name: batch
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in this batch, by number or name.
      - in: query
        name: changed_since
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports that came or changed since this ISO 8601 time.
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: id
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this public id.
      - in: query
        name: label
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this final label. Write it as TASK=LABEL.
      - in: query
        name: label_source
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with an agreed, adjudicated, single, imported or
          with_model label.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: query
        name: mention
        schema:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          minLength: 1
        description: |-
          Only reports where the phrase is affirmed, negated or either (the default).

          * `either` - either
          * `affirmed` - affirmed
          * `negated` - negated
      - in: query
        name: metadata_is
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports with this value of a column, year or icd_codes.
          Write it as NAME=VALUE.
      - in: query
        name: patient
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of the patient with this public id.
      - in: query
        name: phrase
        schema:
          type: string
          minLength: 1
          maxLength: 200
        description: Only reports with these words in a row, in any case; * stands
          for any ending.
      - in: query
        name: reader
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports read by this person.
      - in: query
        name: site
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports of this site, or of none.
      - in: query
        name: split
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: Only reports in train, dev or test.
      - in: query
        name: state
        schema:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 1000
        description: 'Only reports in this state: pool, reading, disputed, final,
          excluded, hidden, stranded.'
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          headers:
            Overread-As-Of:
              schema:
                type: string
              description: As the next `changed_since`, it misses no change. Of a
                list, keep the first page's.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ListedReportPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: reports_create
      description: At most 2,000 a request. The reply has one entry for each, in order.
      summary: Add reports
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: query
        name: queue
        schema:
          type: boolean
          default: true
        description: False leaves new reports in the pool.
      - in: query
        name: site
        schema:
          type: string
          default: ''
        description: The hospital whose ids these are, in a study of several.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items:
                $ref: '#/components/schemas/NewReportRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/AddedReport'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/:
    get:
      operationId: reports_retrieve
      description: One report's export line, with the active model's suggestions.
      parameters:
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: query
        name: unblind
        schema:
          type: boolean
        description: Go on, although you could still read some of these reports blind.
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReportInFull'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/adjudication/:
    post:
      operationId: reports_adjudication_create
      description: Rule on the disputed tasks. 409 means that the readings have changed
        since that revision.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRulingRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ruling'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/exclusion/:
    post:
      operationId: reports_exclusion_create
      description: Take a report out of the study. Its answers are kept.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ExclusionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    delete:
      operationId: reports_exclusion_destroy
      description: Restore an excluded report. For leads only.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/hold/:
    post:
      operationId: reports_hold_create
      description: Keep a dispute from the other adjudicators for ten minutes, while
        you consider it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hold'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/leak/:
    post:
      operationId: reports_leak_create
      description: Say that a report still holds an identifier. It is hidden until
        a lead has mended it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LeakNoteRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/reopen/:
    post:
      operationId: reports_reopen_create
      description: Send final labels to the adjudicators. Their history is kept.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReopeningRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/reports/{report}/reread/:
    post:
      operationId: reports_reread_create
      description: Retire the report's answers and rulings, and open a new blind round
        on its current text.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: report
        schema:
          type: string
        required: true
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - reports
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/scheme/:
    get:
      operationId: scheme_retrieve
      description: The tasks and their labels, as in a scheme file.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - scheme
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scheme'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    put:
      operationId: scheme_update
      description: Replace the scheme. A label in use must stay; a new task reopens
        reading for that task alone.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - scheme
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SchemeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Scheme'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/second-looks/:
    get:
      operationId: second_looks_retrieve
      description: How many labels were sent for a second look, and what became of
        them.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-looks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SecondLooks'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: second_looks_create
      description: Send the train labels that are likeliest to be wrong to the adjudicators.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-looks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewSecondLooksRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/second-looks/call-off/:
    post:
      operationId: second_looks_call_off_create
      description: Make the labels that still wait final again, as they were.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-looks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SecondLooks'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/second-looks/labels/:
    get:
      operationId: second_looks_labels_list
      description: Each label that was sent. Those of reports that you could still
        read blind are left out.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-looks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SecondLookPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/second-reader/:
    get:
      operationId: second_reader_retrieve
      description: The readings that a model saved as second reader, and the error
        that random checks found.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-reader
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  enabled:
                    type: boolean
                  check_percent:
                    type: integer
                  models:
                    type: array
                    items:
                      type: string
                  outcomes:
                    type: object
                    additionalProperties:
                      type: integer
                  readings_saved:
                    type: integer
                  share_saved:
                    type: number
                    format: double
                    nullable: true
                  error:
                    type: object
                    description: A value with its 95% interval, or no value and the
                      reason why.
                    properties:
                      value:
                        type: number
                        format: double
                        nullable: true
                      low:
                        type: number
                        format: double
                        nullable: true
                      high:
                        type: number
                        format: double
                        nullable: true
                      n:
                        type: integer
                      patients:
                        type: integer
                      method:
                        enum:
                        - jackknife
                        - exact
                        - F
                        type: string
                      reason:
                        type: string
                    required:
                    - high
                    - low
                    - n
                    - value
                  error_by_task:
                    type: object
                    additionalProperties:
                      type: object
                      description: A value with its 95% interval, or no value and
                        the reason why.
                      properties:
                        value:
                          type: number
                          format: double
                          nullable: true
                        low:
                          type: number
                          format: double
                          nullable: true
                        high:
                          type: number
                          format: double
                          nullable: true
                        n:
                          type: integer
                        patients:
                          type: integer
                        method:
                          enum:
                          - jackknife
                          - exact
                          - F
                          type: string
                        reason:
                          type: string
                      required:
                      - high
                      - low
                      - n
                      - value
                required:
                - check_percent
                - enabled
                - error
                - error_by_task
                - models
                - outcomes
                - readings_saved
                - share_saved
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    patch:
      operationId: second_reader_partial_update
      description: Let the active model be the second reader of train reports, or
        stop it.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - second-reader
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSecondReaderSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: object
                properties:
                  enabled:
                    type: boolean
                  check_percent:
                    type: integer
                  models:
                    type: array
                    items:
                      type: string
                  outcomes:
                    type: object
                    additionalProperties:
                      type: integer
                  readings_saved:
                    type: integer
                  share_saved:
                    type: number
                    format: double
                    nullable: true
                  error:
                    type: object
                    description: A value with its 95% interval, or no value and the
                      reason why.
                    properties:
                      value:
                        type: number
                        format: double
                        nullable: true
                      low:
                        type: number
                        format: double
                        nullable: true
                      high:
                        type: number
                        format: double
                        nullable: true
                      n:
                        type: integer
                      patients:
                        type: integer
                      method:
                        enum:
                        - jackknife
                        - exact
                        - F
                        type: string
                      reason:
                        type: string
                    required:
                    - high
                    - low
                    - n
                    - value
                  error_by_task:
                    type: object
                    additionalProperties:
                      type: object
                      description: A value with its 95% interval, or no value and
                        the reason why.
                      properties:
                        value:
                          type: number
                          format: double
                          nullable: true
                        low:
                          type: number
                          format: double
                          nullable: true
                        high:
                          type: number
                          format: double
                          nullable: true
                        n:
                          type: integer
                        patients:
                          type: integer
                        method:
                          enum:
                          - jackknife
                          - exact
                          - F
                          type: string
                        reason:
                          type: string
                      required:
                      - high
                      - low
                      - n
                      - value
                required:
                - check_percent
                - enabled
                - error
                - error_by_task
                - models
                - outcomes
                - readings_saved
                - share_saved
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/sections/:
    get:
      operationId: sections_retrieve
      description: The sections that the study reads and trains on, and how many reports
        have each.
      parameters:
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - sections
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sections'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    put:
      operationId: sections_update
      description: Choose the sections. Reports that are already stored are cut again
        by `job`.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - sections
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SectionsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sections'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/skips/:
    delete:
      operationId: skips_destroy
      description: Be offered again the reports that you skipped.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - skips
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/webhooks/:
    get:
      operationId: webhooks_list
      description: The study's webhooks.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WebhookPage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
    post:
      operationId: webhooks_create
      description: Have an address told of events, as the Standard Webhooks convention
        describes.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - webhooks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WebhookRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewWebhook'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/webhooks/{webhook}/:
    delete:
      operationId: webhooks_destroy
      description: Remove a webhook, with its messages.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: path
        name: webhook
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/webhooks/{webhook}/messages/:
    get:
      operationId: webhooks_messages_list
      description: The last 30 days' messages, oldest first, each with its attempts.
      parameters:
      - in: query
        name: cursor
        schema:
          type: string
          minLength: 1
        description: From the `next` link of the page before.
      - in: query
        name: limit
        schema:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: path
        name: webhook
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MessagePage'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/webhooks/{webhook}/resend/:
    post:
      operationId: webhooks_resend_create
      description: Send the failed messages again.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      - in: path
        name: webhook
        schema:
          type: integer
        required: true
      tags:
      - webhooks
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resent'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
  /api/v1/studies/{study}/withdrawals/:
    post:
      operationId: withdrawals_create
      description: Erase a patient's reports, answers and suggestions for good, and
        keep them out of later imports.
      parameters:
      - in: header
        name: Idempotency-Key
        schema:
          type: string
        description: A repeat with the same key, within a day, gets the first reply
          and changes nothing.
      - in: path
        name: study
        schema:
          type: string
        required: true
      tags:
      - withdrawals
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WithdrawalRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Erasure'
          description: ''
        '400':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '401':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '403':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '404':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '429':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '503':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '409':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
        '415':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
          description: ''
components:
  schemas:
    Access:
      type: object
      properties:
        name:
          type: string
        roles:
          type: array
          items:
            type: string
        active:
          type: boolean
          description: Whether they have access now.
        disabled:
          type: boolean
          description: Whether their whole account is disabled.
      required:
      - active
      - disabled
      - name
      - roles
    ActiveDraw:
      type: object
      properties:
        id:
          type: integer
        chosen:
          type: integer
          description: Train reports.
        batch:
          type: integer
          nullable: true
          description: The batch of the train reports.
        chosen_by:
          type: string
        version:
          type: integer
          nullable: true
        random:
          type: integer
          description: Dev and test reports.
        sample:
          type: integer
          nullable: true
          description: The random batch that those joined.
        standing:
          type: boolean
        created_at:
          type: string
          format: date-time
      required:
      - batch
      - chosen
      - chosen_by
      - created_at
      - id
      - random
      - sample
      - standing
      - version
    ActiveDrawPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/ActiveDraw'
      required:
      - next
      - results
    ActiveLearning:
      type: object
      properties:
        draws:
          type: integer
        chosen:
          type: integer
        random:
          type: integer
        unfinished:
          type: integer
          description: Drawn reports that still wait for a reader.
        train_pool:
          type: integer
        queue:
          $ref: '#/components/schemas/StandingQueue'
        curve_version:
          type: integer
          nullable: true
          description: The newest with a learning curve.
        outlook:
          type: object
          additionalProperties: {}
          description: 'By task key, that curve''s end: reports, macro_f1, its gain
            over half as many labels, and an outlook of climbing, level or unclear.'
      required:
      - chosen
      - curve_version
      - draws
      - outlook
      - queue
      - random
      - train_pool
      - unfinished
    AddedReport:
      type: object
      properties:
        id:
          type: string
          nullable: true
          description: The public id; null if skipped.
        source_id:
          type: string
        status:
          type: string
          description: 'One of: created, updated, unchanged, skipped.'
        reason:
          type: string
          nullable: true
          description: Why it was skipped.
      required:
      - id
      - reason
      - source_id
      - status
    AgainRequest:
      type: object
      properties:
        serve_originals:
          type: boolean
          default: false
          description: Go on, although de-identification is off and the identifiers
            come back.
    AnonymousReading:
      type: object
      properties:
        annotator:
          type: string
          description: Reader A, Reader B and so on.
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        unsure:
          type: boolean
        note:
          type: string
        marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
      required:
      - annotator
      - answers
      - marks
      - note
      - unsure
    Assignment:
      type: object
      properties:
        assignment:
          type: integer
        report:
          $ref: '#/components/schemas/ReportText'
        tasks:
          type: array
          items:
            type: string
        suggestions:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Suggestion'
          nullable: true
          description: By task key.
        earlier_reports:
          type: array
          items:
            $ref: '#/components/schemas/EarlierReport'
          description: Of the same patient, latest first, if the study shows them.
      required:
      - assignment
      - report
      - suggestions
      - tasks
    Attempt:
      type: object
      properties:
        at:
          type: string
          format: date-time
        status:
          type: integer
          nullable: true
        error:
          type: string
      required:
      - at
      - error
      - status
    AuditDrawRequest:
      type: object
      properties:
        size:
          type: integer
          maximum: 1000
          minimum: 1
          default: 100
    AuditEvent:
      type: object
      properties:
        number:
          type: integer
          description: From 1 in each trail, with no gap.
        at:
          type: string
          format: date-time
        actor:
          type: string
          nullable: true
          readOnly: true
          description: Null for the operator, and for a failed login.
        event:
          type: string
        report:
          type: string
        details:
          type: object
          additionalProperties: {}
        hash:
          type: string
      required:
      - actor
      - at
      - details
      - event
      - hash
      - number
      - report
    AuditEventPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/AuditEvent'
      required:
      - next
      - results
    AuditShare:
      type: object
      properties:
        value:
          type: number
          format: double
          nullable: true
        low:
          type: number
          format: double
          nullable: true
        high:
          type: number
          format: double
          nullable: true
        n:
          type: integer
        reason:
          type: string
          description: Why there is no value.
      required:
      - high
      - low
      - n
      - value
    AuditedReport:
      type: object
      properties:
        id:
          type: string
        missed:
          type: integer
          nullable: true
          description: Identifier words. Null until checked.
      required:
      - id
      - missed
    Batch:
      type: object
      properties:
        readers:
          type: integer
          maximum: 20
          minimum: 1
        double_read_percent:
          type: number
          format: double
          maximum: 100
          minimum: 0
        allowed_readers:
          type: array
          items:
            type: string
        suggestion_policy:
          enum:
          - one
          - none
          - all
          - ''
          type: string
          description: |-
            * `one` - one
            * `none` - none
            * `all` - all
          x-spec-enum-id: c7d97ed53c26e42c
        name:
          type: string
          maxLength: 200
        id:
          type: integer
        kind:
          enum:
          - reading
          - calibration
          - gold
          - repeat
          type: string
          description: |-
            * `reading` - reading
            * `calibration` - calibration
            * `gold` - gold
            * `repeat` - repeat
          x-spec-enum-id: a58e2410ba25e846
        method:
          enum:
          - import
          - random
          - stratified
          - enriched
          - active
          - chosen
          type: string
          description: |-
            * `import` - import
            * `random` - random
            * `stratified` - stratified
            * `enriched` - enriched
            * `active` - active
            * `chosen` - chosen
          x-spec-enum-id: 64b6b9e0dab2e928
        frame:
          type: object
          additionalProperties: {}
        reports:
          type: integer
        returned:
          type: integer
        readings_done:
          type: integer
        readings_left:
          type: integer
      required:
      - frame
      - id
      - kind
      - method
      - readings_done
      - readings_left
      - reports
      - returned
    BatchItem:
      type: object
      properties:
        report:
          type: string
        stratum:
          type: string
        probability:
          type: number
          format: double
          nullable: true
        returned_at:
          type: string
          format: date-time
          nullable: true
      required:
      - probability
      - report
      - returned_at
      - stratum
    BatchItemPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/BatchItem'
      required:
      - next
      - results
    BatchPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Batch'
      required:
      - next
      - results
    BundleFileRequest:
      type: object
      properties:
        bundle:
          type: string
          format: binary
      required:
      - bundle
    BundlingRequest:
      type: object
      properties:
        strike:
          type: array
          items:
            type: string
            minLength: 1
          description: Words to leave out.
    Carried:
      type: object
      properties:
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/Task'
        left_out:
          type: array
          items:
            $ref: '#/components/schemas/LeftOut'
        notes:
          type: object
          additionalProperties:
            type: string
          description: By task key, for the guideline.
      required:
      - left_out
      - notes
      - tasks
    ClassCount:
      type: object
      properties:
        replacements:
          type: integer
        reports:
          type: integer
      required:
      - replacements
      - reports
    Classification:
      type: object
      properties:
        model:
          type: string
        state:
          enum:
          - running
          - stopped
          - done
          type: string
          description: |-
            * `running` - running
            * `stopped` - stopped
            * `done` - done
          x-spec-enum-id: e98bbcb6d6d2dafe
        done:
          type: integer
        reports:
          type: integer
        error:
          type: string
      required:
      - done
      - error
      - model
      - reports
      - state
    ClassificationPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Classification'
      required:
      - next
      - results
    CloseRequest:
      type: object
      properties:
        cancel_jobs:
          type: boolean
          default: false
          description: Otherwise an unfinished job gives 409.
    CohortCount:
      type: object
      properties:
        model:
          type: string
        reports:
          type: integer
        patients:
          type: integer
        final:
          type: integer
          description: The reports, or patients, that pass on final labels alone.
        predicted:
          type: integer
          description: The others.
        classified:
          type: integer
        unclassified:
          type: integer
          description: Reports that are new or changed since.
        awaiting_ruling:
          type: integer
          description: Reports left out because a task in the filter awaits a second
            look.
        unanswered:
          type: integer
          description: Reports left out for having no label or prediction in a task
            in the filter.
      required:
      - awaiting_ruling
      - classified
      - final
      - model
      - patients
      - predicted
      - reports
      - unanswered
      - unclassified
    CohortPatient:
      type: object
      properties:
        patient:
          type: string
        split:
          enum:
          - train
          - dev
          - test
          type: string
          description: |-
            * `train` - train
            * `dev` - dev
            * `test` - test
          x-spec-enum-id: d2333714700b0df4
        origin:
          enum:
          - final
          - predicted
          type: string
          description: |-
            * `final` - final
            * `predicted` - predicted
          x-spec-enum-id: c555f8a86d721737
        reports:
          type: integer
        matching_final:
          type: integer
        matching_predicted:
          type: integer
        reports_with_model:
          type: integer
          description: 'Where a model was second reader: the reports whose final labels
            rest on it.'
        source:
          type: string
          description: Blank with no model.
        labels:
          type: object
          additionalProperties:
            type: object
            additionalProperties: {}
          description: 'Final labels by task key, rolled up: first, worst, any, min,
            max.'
      required:
      - labels
      - matching_final
      - matching_predicted
      - origin
      - patient
      - reports
      - source
      - split
    CohortPatientPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/CohortPatient'
      required:
      - next
      - results
    CohortReport:
      type: object
      properties:
        id:
          type: string
        patient:
          type: string
        split:
          enum:
          - train
          - dev
          - test
          type: string
          description: |-
            * `train` - train
            * `dev` - dev
            * `test` - test
          x-spec-enum-id: d2333714700b0df4
        text_version:
          type: integer
        labels:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        origins:
          type: object
          additionalProperties:
            type: string
          description: 'By task key: agreed, adjudicated, single, imported, with_model
            or predicted.'
        suggestions:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Suggestion'
          nullable: true
          description: By task key.
      required:
      - id
      - labels
      - origins
      - patient
      - split
      - suggestions
      - text_version
    CohortReportPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/CohortReport'
      required:
      - next
      - results
    ColumnChoicesRequest:
      type: object
      properties:
        id:
          type: string
          description: The column with the report's id.
          maxLength: 500
        encoding:
          type: string
          description: Such as utf-8, mac-roman or gb18030.
          maxLength: 500
        review:
          type: boolean
          default: false
          description: 'Store nothing yet: check the file, and wait for a POST to
            columns/.'
        text:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: The report's text.
          maxItems: 2000
        more_text:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Added to the text, where it lacks them.
          maxItems: 2000
        patient:
          type: string
          description: The patient's id.
          maxLength: 500
        split:
          type: string
          description: The column that holds train, dev or test.
          maxLength: 500
        date:
          type: string
          description: The report's date.
          maxLength: 500
        date_order:
          enum:
          - day-first
          - month-first
          type: string
          description: |-
            * `day-first` - day-first
            * `month-first` - month-first
          x-spec-enum-id: 710c25680edc2afc
        icd:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: ICD codes.
          maxItems: 2000
        metadata:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Kept as they are, not de-identified.
          maxItems: 2000
        identifying:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: 'Values to remove from the text: COLUMN for names, or COLUMN=TYPE
            (PATIENT, PROVIDER, NAME, HOSPITAL, ORGANIZATION, ADDRESS, REGION, DATE,
            AGE, PHONE, EMAIL, URL, ID, OTHER).'
          maxItems: 2000
        ignore:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Left out.
          maxItems: 2000
        annotator:
          type: string
          description: The column that names each row's reader; or sheets, columns
            or none.
          maxLength: 500
        blank_annotator:
          enum:
          - above
          - final
          type: string
          description: |-
            * `above` - above
            * `final` - final
          x-spec-enum-id: 4b5d78e962da0563
        include_incomplete:
          type: boolean
          description: REDCap forms not marked Complete.
    Comparison:
      type: object
      properties:
        id:
          type: string
        text_version:
          type: integer
        purged:
          type: boolean
          description: If so, `original` is the served text and `spans` is empty.
        original:
          type: string
        served:
          type: string
        spans:
          type: array
          items:
            $ref: '#/components/schemas/ReplacedSpan'
        leaks:
          type: array
          items:
            $ref: '#/components/schemas/NotedLeak'
      required:
      - id
      - leaks
      - original
      - purged
      - served
      - spans
      - text_version
    ComparisonRequest:
      type: object
      properties:
        split:
          enum:
          - dev
          - test
          type: string
          description: |-
            * `dev` - dev
            * `test` - test
          x-spec-enum-id: 9ccbca8af6bd4ed8
        first:
          type: string
          minLength: 1
          description: A model's name. v3:svm is a baseline of version 3.
        second:
          type: string
          minLength: 1
      required:
      - first
      - second
      - split
    Condition:
      type: object
      properties:
        task:
          type: string
        labels:
          type: array
          items:
            type: string
      required:
      - labels
      - task
    ConditionRequest:
      type: object
      properties:
        task:
          type: string
          minLength: 1
        labels:
          type: array
          items:
            type: string
            minLength: 1
      required:
      - labels
      - task
    ConsentRequest:
      type: object
      properties:
        consent:
          type: boolean
      required:
      - consent
    DeidAudit:
      type: object
      properties:
        id:
          type: integer
        drawn_at:
          type: string
          format: date-time
        drawn_from:
          type: integer
        size:
          type: integer
        checked:
          type: integer
        next:
          type: string
          nullable: true
          description: The report to check next.
        recall:
          $ref: '#/components/schemas/AuditShare'
        precision:
          $ref: '#/components/schemas/AuditShare'
        leak_rate:
          $ref: '#/components/schemas/AuditShare'
        recall_by_class:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/AuditShare'
        reports:
          type: array
          items:
            $ref: '#/components/schemas/AuditedReport'
      required:
      - checked
      - drawn_at
      - drawn_from
      - id
      - leak_rate
      - next
      - precision
      - recall
      - recall_by_class
      - reports
      - size
    DeidAuditPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/DeidAudit'
      required:
      - next
      - results
    DeidSettings:
      type: object
      properties:
        deidentify:
          type: boolean
        mode:
          enum:
          - tags
          - generic
          - surrogates
          - relative
          type: string
          description: |-
            * `tags` - tags
            * `generic` - generic
            * `surrogates` - surrogates
            * `relative` - relative
          x-spec-enum-id: 08b50277f4575997
        day_first:
          type: boolean
          description: Read 03/04/2021 as 3 April.
        patterns_only:
          type: boolean
          description: For text that is not in English.
        always:
          type: array
          items:
            type: string
        never:
          type: array
          items:
            type: string
        transformer:
          type: string
          nullable: true
          description: Only an administrator may change it.
          maxLength: 500
      required:
      - always
      - day_first
      - deidentify
      - mode
      - never
      - patterns_only
      - transformer
    DeidSummary:
      type: object
      properties:
        reports:
          type: integer
        originals:
          type: integer
          description: Those not purged.
        open_leaks:
          type: integer
        classes:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/ClassCount'
        job:
          allOf:
          - $ref: '#/components/schemas/Job'
          nullable: true
          description: The latest second run or purge.
      required:
      - classes
      - job
      - open_leaks
      - originals
      - reports
    DestroyRequest:
      type: object
      properties:
        confirm:
          type: string
          minLength: 1
          description: The study's name.
      required:
      - confirm
    DevError:
      type: object
      properties:
        id:
          type: string
        text:
          type: string
        label:
          type: string
          description: The final label when it was scored.
        label_now:
          type: string
          nullable: true
        predicted:
          type: string
        probability:
          type: number
          format: double
          nullable: true
          description: Null for a model that gives only labels.
      required:
      - id
      - label
      - label_now
      - predicted
      - probability
      - text
    DevErrors:
      type: object
      properties:
        mistakes:
          type: array
          items:
            $ref: '#/components/schemas/DevError'
        withheld:
          type: boolean
          description: Reports that you could still read blind are left out.
      required:
      - mistakes
      - withheld
    DictionaryRequest:
      type: object
      properties:
        dictionary:
          type: string
          minLength: 1
          description: Its text, as CSV or as REDCap's JSON.
          maxLength: 10485760
        only:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 100
          description: 'The forms or fields to take. Default: all.'
          maxItems: 200
      required:
      - dictionary
    Difference:
      type: object
      properties:
        final:
          nullable: true
        suggested:
          nullable: true
        quotations:
          type: array
          items:
            type: string
        unquoted:
          type: boolean
      required:
      - final
      - quotations
      - suggested
      - unquoted
    Disagreement:
      type: object
      properties:
        id:
          type: string
        text:
          type: string
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Difference'
      required:
      - id
      - tasks
      - text
    Disagreements:
      type: object
      properties:
        disagreements:
          type: array
          items:
            $ref: '#/components/schemas/Disagreement'
        withheld:
          type: boolean
          description: Reports that you could still read blind are left out.
      required:
      - disagreements
      - withheld
    Dispute:
      type: object
      properties:
        report:
          $ref: '#/components/schemas/ReportText'
        tasks:
          type: array
          items:
            type: string
        kinds:
          type: object
          additionalProperties:
            enum:
            - disagreement
            - unsure
            - reopened
            - second_look
            - calibration
            - follows
            type: string
            description: |-
              * `disagreement` - disagreement
              * `unsure` - unsure
              * `reopened` - reopened
              * `second_look` - second_look
              * `calibration` - calibration
              * `follows` - follows
            x-spec-enum-id: b4c93fa5dbadeb52
        gap:
          type: integer
        annotations:
          type: array
          items:
            $ref: '#/components/schemas/AnonymousReading'
        revision:
          type: integer
      required:
      - annotations
      - gap
      - kinds
      - report
      - revision
      - tasks
    DisputePage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Dispute'
      required:
      - next
      - results
    DraftRequest:
      type: object
      properties:
        phrases:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
              minLength: 1
          description: By label code. It replaces all of the task's phrases.
        starter:
          type: boolean
          description: Use the built-in scheme's starter rules.
        task:
          type: string
          minLength: 1
        unblind:
          type: boolean
          default: false
          description: Also quote reports that you could still read blind. You then
            cannot.
      required:
      - task
    EarlierReport:
      type: object
      properties:
        id:
          type: string
        text:
          type: string
        text_version:
          type: integer
        days_before:
          type: integer
      required:
      - days_before
      - id
      - text
      - text_version
    Endpoint:
      type: object
      properties:
        name:
          type: string
        host:
          type: string
        model:
          type: string
        context_tokens:
          type: integer
        enabled:
          type: boolean
        consent:
          type: boolean
          description: Whether it may be sent text that is not de-identified.
      required:
      - consent
      - context_tokens
      - enabled
      - host
      - model
      - name
    EndpointPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Endpoint'
      required:
      - next
      - results
    Erasure:
      type: object
      properties:
        patient:
          type: string
          nullable: true
          description: Null for someone who was never imported.
        already_withdrawn:
          type: boolean
        reports:
          type: integer
        readings:
          type: integer
        suggestions:
          type: integer
        releases:
          type: array
          items:
            type: string
          description: Withdrawn with the patient.
      required:
      - already_withdrawn
      - patient
      - readings
      - releases
      - reports
      - suggestions
    Error:
      type: object
      properties:
        detail:
          type: string
          description: A sentence that names the cause.
        code:
          type: string
        field:
          type: string
          description: A dotted path, such as answers.bleed.
      required:
      - code
      - detail
    EthicsSheet:
      type: object
      properties:
        protocol:
          type: string
          maxLength: 100
        retain_until:
          type: string
          format: date
          nullable: true
        study:
          type: string
        title:
          type: string
        reports:
          type: integer
        sights:
          type: array
          items:
            $ref: '#/components/schemas/Sight'
          description: Who saw originals or identifiers.
        exports:
          type: array
          items:
            $ref: '#/components/schemas/PastExport'
        transfers:
          type: array
          items:
            $ref: '#/components/schemas/Transfer'
          description: The runs of language models.
        consents:
          type: array
          items:
            $ref: '#/components/schemas/PastConsent'
          description: To sending text that is not de-identified.
        synthetic:
          type: boolean
        state:
          enum:
          - open
          - closed
          - destroyed
          type: string
          description: |-
            * `open` - open
            * `closed` - closed
            * `destroyed` - destroyed
          x-spec-enum-id: f9bcbbf31dc8d834
        created_at:
          type: string
          format: date-time
        closed_at:
          type: string
          format: date-time
          nullable: true
        retention_passed:
          type: boolean
        made_at:
          type: string
          format: date-time
        patients:
          type: integer
        withdrawals:
          type: integer
          description: Patients whose reports were erased.
        unmatched_withdrawals:
          type: integer
          description: Record numbers that matched no report.
        held:
          type: array
          items:
            $ref: '#/components/schemas/Holding'
          description: The fields that could identify a patient.
        metadata:
          type: array
          items:
            type: string
        members:
          type: array
          items:
            $ref: '#/components/schemas/Access'
      required:
      - closed_at
      - consents
      - created_at
      - exports
      - held
      - made_at
      - members
      - metadata
      - patients
      - protocol
      - reports
      - retain_until
      - retention_passed
      - sights
      - state
      - study
      - synthetic
      - title
      - transfers
      - unmatched_withdrawals
      - withdrawals
    EverywhereRequest:
      type: object
      properties:
        terms:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 200
          maxItems: 20
          minItems: 1
      required:
      - terms
    Excerpt:
      type: object
      properties:
        report:
          type: string
        before:
          type: string
        cue_before:
          type: string
          description: From a cue such as `no` up to the phrase.
        phrase:
          type: string
        cue_after:
          type: string
        after:
          type: string
        suggested:
          type: string
          description: The label that the rules give the whole report.
        final:
          type: string
          nullable: true
      required:
      - after
      - before
      - cue_after
      - cue_before
      - final
      - phrase
      - report
      - suggested
    ExclusionRequest:
      type: object
      properties:
        reason:
          enum:
          - wrong_exam
          - repeated_note
          - unreadable
          - other
          type: string
          description: |-
            * `wrong_exam` - wrong_exam
            * `repeated_note` - repeated_note
            * `unreadable` - unreadable
            * `other` - other
          x-spec-enum-id: 9bfcbfe1e23ed7e7
        note:
          type: string
          default: ''
      required:
      - reason
    Experiment:
      type: object
      properties:
        name:
          enum:
          - shin
          - obeid
          type: string
          description: |-
            * `shin` - shin
            * `obeid` - obeid
          x-spec-enum-id: 11998dbd3751daef
        options:
          type: object
          additionalProperties: {}
          description: As for `overread experiment --set`.
        id:
          type: integer
        state:
          enum:
          - running
          - stopped
          - done
          type: string
          description: |-
            * `running` - running
            * `stopped` - stopped
            * `done` - done
          x-spec-enum-id: e98bbcb6d6d2dafe
        done:
          type: integer
        cells:
          type: integer
        error:
          type: string
        outcome:
          nullable: true
          description: Its tables and plots, once it is done.
      required:
      - cells
      - done
      - error
      - id
      - name
      - outcome
      - state
    ExperimentPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Experiment'
      required:
      - next
      - results
    ExportedReading:
      type: object
      properties:
        annotator:
          type: string
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        assisted:
          type: boolean
        round:
          type: integer
        round_kind:
          enum:
          - first
          - calibration
          - gold
          - repeat
          - re-read
          type: string
          description: |-
            * `first` - first
            * `calibration` - calibration
            * `gold` - gold
            * `repeat` - repeat
            * `re-read` - re-read
          x-spec-enum-id: cb6040b45713894a
        text_version:
          type: integer
        guideline_version:
          type: integer
          nullable: true
        unsure:
          type: boolean
        seconds:
          type: number
          format: double
          nullable: true
        marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
        earlier_reports:
          type: array
          items:
            $ref: '#/components/schemas/ShownReport'
        retired:
          type: array
          items:
            type: string
        blind_answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
      required:
      - annotator
      - answers
      - assisted
      - guideline_version
      - round
      - round_kind
      - seconds
      - text_version
      - unsure
    Failure:
      type: object
      properties:
        id:
          type: string
          description: The report's.
        cause:
          enum:
          - timeout
          - busy
          - server
          - rejected
          - schema
          - refused
          - broken
          - unfinished
          - too_long
          - cut
          type: string
          description: |-
            * `timeout` - timeout
            * `busy` - busy
            * `server` - server
            * `rejected` - rejected
            * `schema` - schema
            * `refused` - refused
            * `broken` - broken
            * `unfinished` - unfinished
            * `too_long` - too_long
            * `cut` - cut
          x-spec-enum-id: 029bbd020fd9ef3b
        reason:
          type: string
      required:
      - cause
      - id
      - reason
    FailurePage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Failure'
      required:
      - next
      - results
    FileColumn:
      type: object
      properties:
        name:
          type: string
        samples:
          type: array
          items:
            type: string
          description: As they came, so they may identify.
      required:
      - name
      - samples
    FileColumns:
      type: object
      properties:
        columns:
          type: array
          items:
            $ref: '#/components/schemas/FileColumn'
      required:
      - columns
    FlaggedReport:
      type: object
      properties:
        id:
          type: string
        repeats:
          type: string
          nullable: true
      required:
      - id
    FlaggedReportPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/FlaggedReport'
      required:
      - next
      - results
    Guideline:
      type: object
      properties:
        version:
          type: integer
          readOnly: true
        general:
          type: string
          description: Markdown.
        by_task:
          type: object
          additionalProperties:
            type: string
        summary:
          type: string
          default: ''
          maxLength: 500
        changed_tasks:
          type: array
          items:
            type: string
          description: Empty for a change of wording alone.
        earlier_answers:
          enum:
          - keep
          - pilot
          - reread
          type: string
          description: |-
            * `keep` - keep
            * `pilot` - pilot
            * `reread` - reread
          x-spec-enum-id: 2651d08cc5dbce85
          default: keep
      required:
      - general
      - version
    GuidelineRequest:
      type: object
      properties:
        general:
          type: string
          description: Markdown.
        by_task:
          type: object
          additionalProperties:
            type: string
        summary:
          type: string
          default: ''
          maxLength: 500
        changed_tasks:
          type: array
          items:
            type: string
            minLength: 1
          description: Empty for a change of wording alone.
        earlier_answers:
          enum:
          - keep
          - pilot
          - reread
          type: string
          description: |-
            * `keep` - keep
            * `pilot` - pilot
            * `reread` - reread
          x-spec-enum-id: 2651d08cc5dbce85
          default: keep
      required:
      - general
    Highlight:
      type: object
      properties:
        start:
          type: integer
        end:
          type: integer
        weight:
          type: number
          format: double
      required:
      - end
      - start
      - weight
    Hold:
      type: object
      properties:
        until:
          type: string
          format: date-time
        revision:
          type: integer
      required:
      - revision
      - until
    Holding:
      type: object
      properties:
        title:
          type: string
        kept:
          type: string
        count:
          type: integer
      required:
      - count
      - kept
      - title
    IdentifierSpanRequest:
      type: object
      properties:
        start:
          type: integer
          minimum: 0
          description: In code points of `original`.
        end:
          type: integer
          minimum: 1
        type:
          enum:
          - PATIENT
          - PROVIDER
          - NAME
          - HOSPITAL
          - ORGANIZATION
          - ADDRESS
          - REGION
          - DATE
          - AGE
          - PHONE
          - EMAIL
          - URL
          - ID
          - OTHER
          type: string
          description: |-
            * `PATIENT` - PATIENT
            * `PROVIDER` - PROVIDER
            * `NAME` - NAME
            * `HOSPITAL` - HOSPITAL
            * `ORGANIZATION` - ORGANIZATION
            * `ADDRESS` - ADDRESS
            * `REGION` - REGION
            * `DATE` - DATE
            * `AGE` - AGE
            * `PHONE` - PHONE
            * `EMAIL` - EMAIL
            * `URL` - URL
            * `ID` - ID
            * `OTHER` - OTHER
          x-spec-enum-id: 6997e75a00de0bd5
      required:
      - end
      - start
      - type
    Import:
      type: object
      properties:
        id:
          type: integer
        kind:
          enum:
          - reports
          - labels
          - predictions
          type: string
          description: |-
            * `reports` - reports
            * `labels` - labels
            * `predictions` - predictions
          x-spec-enum-id: 4591c7d268abf2d2
        state:
          enum:
          - running
          - mapping
          - done
          - failed
          - interrupted
          - undoing
          - undone
          type: string
          x-spec-enum-id: 76d7f60e06ad2f25
          description: |-
            `mapping` waits for a POST to columns/.

            * `running` - running
            * `mapping` - mapping
            * `done` - done
            * `failed` - failed
            * `interrupted` - interrupted
            * `undoing` - undoing
            * `undone` - undone
        site:
          type: string
        job:
          type: integer
          nullable: true
        batch:
          type: integer
          nullable: true
        read:
          type: integer
        created:
          type: integer
        updated:
          type: integer
        unchanged:
          type: integer
        skipped:
          type: integer
        near_duplicates:
          type: integer
        without_sections:
          type: integer
        not_english:
          type: integer
        created_at:
          type: string
          format: date-time
        files:
          type: array
          items:
            type: string
        error:
          type: string
          readOnly: true
          description: Why it failed, or empty.
        questions:
          type: array
          items:
            type: string
          description: What it must know to go on.
        understood:
          type: object
          additionalProperties: {}
          readOnly: true
          description: As in `overread import --json`.
        first_skipped:
          type: array
          items:
            $ref: '#/components/schemas/SkippedRow'
          readOnly: true
      required:
      - batch
      - created
      - created_at
      - error
      - files
      - first_skipped
      - id
      - job
      - kind
      - near_duplicates
      - not_english
      - questions
      - read
      - site
      - skipped
      - state
      - unchanged
      - understood
      - updated
      - without_sections
    InvitationRequest:
      type: object
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 150
        roles:
          type: array
          items:
            enum:
            - lead
            - annotator
            - adjudicator
            - analyst
            type: string
            description: |-
              * `lead` - lead
              * `annotator` - annotator
              * `adjudicator` - adjudicator
              * `analyst` - analyst
            x-spec-enum-id: defd24948b77229c
      required:
      - name
      - roles
    Job:
      type: object
      properties:
        id:
          type: integer
        title:
          type: string
        queue:
          enum:
          - quick
          - training
          - language
          type: string
          description: |-
            * `quick` - quick
            * `training` - training
            * `language` - language
          x-spec-enum-id: 0201a0c21d7a8fe0
        state:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - queued
            * `running` - running
            * `done` - done
            * `failed` - failed
            * `cancelled` - cancelled
          x-spec-enum-id: d0f8882160c32251
        attempt:
          type: integer
          description: How many times a worker has started it.
        done:
          type: integer
        total:
          type: integer
          nullable: true
        stage:
          type: string
        error:
          type: string
        retriable:
          type: boolean
          readOnly: true
        created_at:
          type: string
          format: date-time
        started_at:
          type: string
          format: date-time
          nullable: true
        finished_at:
          type: string
          format: date-time
          nullable: true
        result:
          nullable: true
          description: 'Of a training: as `overread train --json`.'
      required:
      - attempt
      - created_at
      - done
      - error
      - finished_at
      - id
      - queue
      - result
      - retriable
      - stage
      - started_at
      - state
      - title
      - total
    JobRequest:
      type: object
      properties:
        id:
          type: integer
        title:
          type: string
          minLength: 1
        queue:
          enum:
          - quick
          - training
          - language
          type: string
          description: |-
            * `quick` - quick
            * `training` - training
            * `language` - language
          x-spec-enum-id: 0201a0c21d7a8fe0
        state:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - queued
            * `running` - running
            * `done` - done
            * `failed` - failed
            * `cancelled` - cancelled
          x-spec-enum-id: d0f8882160c32251
        attempt:
          type: integer
          description: How many times a worker has started it.
        done:
          type: integer
        total:
          type: integer
          nullable: true
        stage:
          type: string
        error:
          type: string
        created_at:
          type: string
          format: date-time
        started_at:
          type: string
          format: date-time
          nullable: true
        finished_at:
          type: string
          format: date-time
          nullable: true
        result:
          nullable: true
          description: 'Of a training: as `overread train --json`.'
      required:
      - attempt
      - created_at
      - done
      - error
      - finished_at
      - id
      - queue
      - result
      - stage
      - started_at
      - state
      - title
      - total
    Label:
      type: object
      properties:
        code:
          type: string
        name:
          type: string
        phrases:
          type: array
          items:
            type: string
      required:
      - code
      - name
    LabelCheck:
      type: object
      properties:
        id:
          type: integer
        created_at:
          type: string
          format: date-time
        labels_ranked:
          type: integer
        labels_doubted:
          type: integer
          description: Those for which the model preferred another label.
        suspects:
          $ref: '#/components/schemas/Outcomes'
        controls:
          $ref: '#/components/schemas/Outcomes'
      required:
      - controls
      - created_at
      - id
      - labels_doubted
      - labels_ranked
      - suspects
    LabelPrevalence:
      type: object
      properties:
        name:
          type: string
        raw:
          $ref: '#/components/schemas/RawCount'
        labels_only:
          $ref: '#/components/schemas/Share'
        prediction_powered:
          $ref: '#/components/schemas/Share'
      required:
      - labels_only
      - name
      - prediction_powered
      - raw
    LabelRequest:
      type: object
      properties:
        code:
          type: string
          minLength: 1
        name:
          type: string
          minLength: 1
        phrases:
          type: array
          items:
            type: string
            minLength: 1
      required:
      - code
      - name
    LabelsUploadRequest:
      type: object
      properties:
        id:
          type: string
          description: The column with the report's id.
          maxLength: 500
        encoding:
          type: string
          description: Such as utf-8, mac-roman or gb18030.
          maxLength: 500
        review:
          type: boolean
          default: false
          description: 'Store nothing yet: check the file, and wait for a POST to
            columns/.'
        site:
          type: string
          default: ''
          description: The hospital whose ids these are.
          maxLength: 60
        annotator:
          type: string
          description: The column that names each row's reader; or sheets, columns
            or none.
          maxLength: 500
        blank_annotator:
          enum:
          - above
          - final
          type: string
          description: |-
            * `above` - above
            * `final` - final
          x-spec-enum-id: 4b5d78e962da0563
        include_incomplete:
          type: boolean
          description: REDCap forms not marked Complete.
        file:
          type: string
          format: binary
      required:
      - file
    Leak:
      type: object
      properties:
        id:
          type: integer
        report:
          type: string
        reporter:
          type: string
          nullable: true
          description: Null where the de-identifier failed.
        reported_at:
          type: string
          format: date-time
        outcome:
          enum:
          - open
          - mended
          - dismissed
          type: string
          description: |-
            * `open` - open
            * `mended` - mended
            * `dismissed` - dismissed
          x-spec-enum-id: d9664c66bec333e5
      required:
      - id
      - outcome
      - report
      - reported_at
      - reporter
    LeakNoteRequest:
      type: object
      properties:
        note:
          type: string
          default: ''
    LeakPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Leak'
      required:
      - next
      - results
    LeaksSeenRequest:
      type: object
      properties:
        last_leak:
          type: integer
          nullable: true
          description: The newest leak that you saw. Later ones stay open.
    LeftOut:
      type: object
      properties:
        field:
          type: string
        cause:
          type: string
      required:
      - cause
      - field
    Link:
      type: object
      properties:
        link:
          type: string
          format: uri
      required:
      - link
    ListedImport:
      type: object
      properties:
        id:
          type: integer
        kind:
          enum:
          - reports
          - labels
          - predictions
          type: string
          description: |-
            * `reports` - reports
            * `labels` - labels
            * `predictions` - predictions
          x-spec-enum-id: 4591c7d268abf2d2
        state:
          enum:
          - running
          - mapping
          - done
          - failed
          - interrupted
          - undoing
          - undone
          type: string
          x-spec-enum-id: 76d7f60e06ad2f25
          description: |-
            `mapping` waits for a POST to columns/.

            * `running` - running
            * `mapping` - mapping
            * `done` - done
            * `failed` - failed
            * `interrupted` - interrupted
            * `undoing` - undoing
            * `undone` - undone
        site:
          type: string
        job:
          type: integer
          nullable: true
        batch:
          type: integer
          nullable: true
        read:
          type: integer
        created:
          type: integer
        updated:
          type: integer
        unchanged:
          type: integer
        skipped:
          type: integer
        near_duplicates:
          type: integer
        without_sections:
          type: integer
        not_english:
          type: integer
        created_at:
          type: string
          format: date-time
      required:
      - batch
      - created
      - created_at
      - id
      - job
      - kind
      - near_duplicates
      - not_english
      - read
      - site
      - skipped
      - state
      - unchanged
      - updated
      - without_sections
    ListedImportPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListedImport'
      required:
      - next
      - results
    ListedJob:
      type: object
      properties:
        id:
          type: integer
        title:
          type: string
        queue:
          enum:
          - quick
          - training
          - language
          type: string
          description: |-
            * `quick` - quick
            * `training` - training
            * `language` - language
          x-spec-enum-id: 0201a0c21d7a8fe0
        state:
          enum:
          - queued
          - running
          - done
          - failed
          - cancelled
          type: string
          description: |-
            * `queued` - queued
            * `running` - running
            * `done` - done
            * `failed` - failed
            * `cancelled` - cancelled
          x-spec-enum-id: d0f8882160c32251
        attempt:
          type: integer
          description: How many times a worker has started it.
        done:
          type: integer
        total:
          type: integer
          nullable: true
        stage:
          type: string
        error:
          type: string
        retriable:
          type: boolean
          readOnly: true
        created_at:
          type: string
          format: date-time
        started_at:
          type: string
          format: date-time
          nullable: true
        finished_at:
          type: string
          format: date-time
          nullable: true
      required:
      - attempt
      - created_at
      - done
      - error
      - finished_at
      - id
      - queue
      - retriable
      - stage
      - started_at
      - state
      - title
      - total
    ListedJobPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListedJob'
      required:
      - next
      - results
    ListedModel:
      type: object
      properties:
        id:
          type: string
          description: 'A second name, fit for any URL: v3, rules-2, prompt-1 or outside-7.'
        name:
          type: string
          description: For routes and commands, and the `source` of its suggestions.
        version:
          type: integer
          nullable: true
        origin:
          enum:
          - asked
          - automatic
          - imported
          - outside
          - rules
          - prompt
          type: string
          description: |-
            * `asked` - asked
            * `automatic` - automatic
            * `imported` - imported
            * `outside` - outside
            * `rules` - rules
            * `prompt` - prompt
          x-spec-enum-id: 55a1aa8a3494f9df
        active:
          type: boolean
        flagged:
          type: boolean
          description: It learnt from reports that have since been withdrawn or erased.
        created_at:
          type: string
          format: date-time
        scores:
          type: object
          additionalProperties: {}
          description: 'By split and task key: n, accuracy, macro_f1 and f1 by label.
            Under dev, `with_train` says that train labels were used too, since the
            model never saw them.'
        shows:
          type: object
          additionalProperties:
            type: string
          description: 'By task key, what readers get from a version: model, rules
            or nothing.'
      required:
      - active
      - created_at
      - flagged
      - id
      - name
      - origin
      - scores
      - shows
      - version
    ListedReport:
      type: object
      properties:
        id:
          type: string
        patient:
          type: string
        split:
          type: string
          description: train, dev or test.
        state:
          type: string
          description: 'One of: pool, reading, disputed, final, excluded, hidden.'
        text:
          type: string
          nullable: true
          description: Null while it is hidden for a reported leak.
        text_version:
          type: integer
        excerpt:
          type: string
          nullable: true
          description: Around the phrase, or else from the impression.
        match:
          allOf:
          - $ref: '#/components/schemas/Match'
          nullable: true
          readOnly: true
          description: Where `text` first has the phrase.
        changed_at:
          type: string
          format: date-time
      required:
      - changed_at
      - excerpt
      - id
      - match
      - patient
      - split
      - state
      - text
      - text_version
    ListedReportPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListedReport'
      required:
      - next
      - results
    Mark:
      type: object
      properties:
        task:
          type: string
        start:
          type: integer
          minimum: 0
        end:
          type: integer
          minimum: 0
      required:
      - end
      - start
      - task
    MarkRequest:
      type: object
      properties:
        task:
          type: string
          minLength: 1
        start:
          type: integer
          minimum: 0
        end:
          type: integer
          minimum: 0
      required:
      - end
      - start
      - task
    Match:
      type: object
      properties:
        start:
          type: integer
        end:
          type: integer
      required:
      - end
      - start
    Matches:
      type: object
      properties:
        reports:
          type: integer
          description: How many train reports were read.
        complete:
          type: boolean
          description: Whether those are all that the study has.
        labels:
          type: object
          additionalProperties:
            type: integer
          description: Reports, by label code.
        default:
          type: string
          nullable: true
          description: The label where nothing counts.
        groups:
          type: array
          items:
            $ref: '#/components/schemas/Mentions'
        unmatched:
          type: array
          items:
            type: string
          description: Phrases found nowhere.
        withheld:
          type: boolean
          description: Reports that you could still read blind are not quoted.
      required:
      - complete
      - default
      - groups
      - labels
      - reports
      - unmatched
      - withheld
    Member:
      type: object
      properties:
        roles:
          type: array
          items:
            enum:
            - lead
            - annotator
            - adjudicator
            - analyst
            type: string
            description: |-
              * `lead` - lead
              * `annotator` - annotator
              * `adjudicator` - adjudicator
              * `analyst` - analyst
            x-spec-enum-id: defd24948b77229c
        active:
          type: boolean
        quota:
          type: integer
          maximum: 1000000
          minimum: 0
          nullable: true
        name:
          type: string
        readings:
          type: integer
        has_password:
          type: boolean
      required:
      - active
      - has_password
      - name
      - quota
      - readings
      - roles
    MemberPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Member'
      required:
      - next
      - results
    MendRequest:
      type: object
      properties:
        last_leak:
          type: integer
          nullable: true
          description: The newest leak that you saw. Later ones stay open.
        spans:
          type: array
          items:
            $ref: '#/components/schemas/IdentifierSpanRequest'
          description: Every span to replace, old and new.
        text_version:
          type: integer
          description: As the comparison gave it.
        purged:
          type: boolean
          default: false
          description: As the comparison gave it.
        audit:
          type: integer
          nullable: true
          description: The audit that this checks for.
      required:
      - spans
      - text_version
    Mended:
      type: object
      properties:
        elsewhere:
          type: array
          items:
            $ref: '#/components/schemas/Recurrence'
          description: What was removed here and is still in other reports.
        text_version:
          type: integer
        served:
          type: string
        hidden:
          type: boolean
      required:
      - elsewhere
      - hidden
      - served
      - text_version
    Mentions:
      type: object
      properties:
        title:
          type: string
        label:
          type: string
          nullable: true
          description: What these mentions argue for.
        status:
          type: string
          nullable: true
          description: Or why they do not count, such as `negated`.
        reports:
          type: integer
        excerpts:
          type: array
          items:
            $ref: '#/components/schemas/Excerpt'
      required:
      - excerpts
      - label
      - reports
      - status
      - title
    Message:
      type: object
      properties:
        id:
          type: string
          description: Its `webhook-id`.
        type:
          type: string
        data:
          type: object
          additionalProperties: {}
        state:
          enum:
          - pending
          - delivered
          - failed
          type: string
          description: |-
            * `pending` - pending
            * `delivered` - delivered
            * `failed` - failed
          x-spec-enum-id: 4ce8bb8797754367
        attempts:
          type: array
          items:
            $ref: '#/components/schemas/Attempt'
        created_at:
          type: string
          format: date-time
      required:
      - attempts
      - created_at
      - data
      - id
      - state
      - type
    MessagePage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Message'
      required:
      - next
      - results
    Model:
      type: object
      properties:
        id:
          type: string
          description: 'A second name, fit for any URL: v3, rules-2, prompt-1 or outside-7.'
        name:
          type: string
          description: For routes and commands, and the `source` of its suggestions.
        version:
          type: integer
          nullable: true
        origin:
          enum:
          - asked
          - automatic
          - imported
          - outside
          - rules
          - prompt
          type: string
          description: |-
            * `asked` - asked
            * `automatic` - automatic
            * `imported` - imported
            * `outside` - outside
            * `rules` - rules
            * `prompt` - prompt
          x-spec-enum-id: 55a1aa8a3494f9df
        active:
          type: boolean
        flagged:
          type: boolean
          description: It learnt from reports that have since been withdrawn or erased.
        created_at:
          type: string
          format: date-time
        scores:
          type: object
          additionalProperties: {}
          description: 'By split and task key: n, accuracy, macro_f1 and f1 by label.
            Under dev, `with_train` says that train labels were used too, since the
            model never saw them.'
        shows:
          type: object
          additionalProperties:
            type: string
          description: 'By task key, what readers get from a version: model, rules
            or nothing.'
        verdict:
          type: string
          description: Why it did or did not become active.
        teacher:
          type: string
          nullable: true
          description: The model whose labels it also learnt from.
        summary:
          nullable: true
          description: Settings, data fingerprint and libraries.
        evaluations:
          type: object
          additionalProperties: {}
          description: 'By split and task key: every score, with intervals.'
        baselines:
          type: object
          additionalProperties: {}
          description: The same for each baseline, by split, task key and name.
        learning_curve:
          nullable: true
      required:
      - active
      - baselines
      - created_at
      - evaluations
      - flagged
      - id
      - learning_curve
      - name
      - origin
      - scores
      - shows
      - summary
      - teacher
      - verdict
      - version
    NewActiveDrawRequest:
      type: object
      properties:
        readers:
          type: integer
          maximum: 20
          minimum: 1
        double_read_percent:
          type: number
          format: double
          maximum: 100
          minimum: 0
        allowed_readers:
          type: array
          items:
            type: string
            minLength: 1
        suggestion_policy:
          enum:
          - one
          - none
          - all
          - ''
          type: string
          description: |-
            * `one` - one
            * `none` - none
            * `all` - all
          x-spec-enum-id: c7d97ed53c26e42c
        size:
          type: integer
          maximum: 2000
          minimum: 1
          default: 50
        random_percent:
          type: integer
          maximum: 90
          minimum: 0
          default: 30
          description: The share of `size` that is drawn at random from dev and test.
    NewBatchRequest:
      type: object
      properties:
        readers:
          type: integer
          maximum: 20
          minimum: 1
        double_read_percent:
          type: number
          format: double
          maximum: 100
          minimum: 0
        allowed_readers:
          type: array
          items:
            type: string
            minLength: 1
        suggestion_policy:
          enum:
          - one
          - none
          - all
          - ''
          type: string
          description: |-
            * `one` - one
            * `none` - none
            * `all` - all
          x-spec-enum-id: c7d97ed53c26e42c
        name:
          type: string
          minLength: 1
          maxLength: 200
        kind:
          enum:
          - reading
          - calibration
          - gold
          - repeat
          type: string
          description: |-
            * `reading` - reading
            * `calibration` - calibration
            * `gold` - gold
            * `repeat` - repeat
          x-spec-enum-id: a58e2410ba25e846
          default: reading
        size:
          type: integer
          maximum: 10000
          minimum: 1
          description: Needed, unless the method is `chosen`.
        where:
          allOf:
          - $ref: '#/components/schemas/WhereRequest'
          description: The filter of reports.
        method:
          enum:
          - random
          - stratified
          - enriched
          - chosen
          type: string
          x-spec-enum-id: a5982571e418d861
          description: |-
            `chosen` takes all that pass `where`.

            * `random` - random
            * `stratified` - stratified
            * `enriched` - enriched
            * `chosen` - chosen
        column:
          type: string
          minLength: 1
        equal_strata:
          type: boolean
        icd_codes:
          type: array
          items:
            type: string
            minLength: 1
        keywords:
          type: array
          items:
            type: string
            minLength: 1
        one_per_patient:
          type: boolean
        without_duplicates:
          type: boolean
        with_sections:
          type: boolean
        seed:
          type: integer
          maximum: 2147483648
          minimum: 0
          format: int64
        from_pool:
          type: boolean
          description: For calibration on unlabelled reports.
    NewClassificationRequest:
      type: object
      properties:
        model:
          type: string
          minLength: 1
          default: ''
          description: 'A model''s name, such as v3. Default: the active one.'
    NewDeidRequest:
      type: object
      properties:
        mode:
          enum:
          - tags
          - generic
          - surrogates
          - relative
          type: string
          description: |-
            * `tags` - tags
            * `generic` - generic
            * `surrogates` - surrogates
            * `relative` - relative
          x-spec-enum-id: 08b50277f4575997
        day_first:
          type: boolean
        patterns_only:
          type: boolean
    NewExperimentRequest:
      type: object
      properties:
        name:
          enum:
          - shin
          - obeid
          type: string
          description: |-
            * `shin` - shin
            * `obeid` - obeid
          x-spec-enum-id: 11998dbd3751daef
        options:
          type: object
          additionalProperties: {}
          description: As for `overread experiment --set`.
      required:
      - name
    NewPromptRequest:
      type: object
      properties:
        endpoint:
          type: string
          minLength: 1
          maxLength: 60
        instructions:
          type: string
          default: ''
          description: They follow the guideline and the scheme.
          maxLength: 20000
        examples:
          type: integer
          maximum: 20
          minimum: 0
          default: 0
      required:
      - endpoint
    NewReleaseRequest:
      type: object
      properties:
        phrase:
          type: string
          minLength: 1
          description: Only reports with these words in a row, in any case; * stands
            for any ending.
          maxLength: 200
        mention:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          description: |-
            Only reports where the phrase is affirmed, negated or either (the default).

            * `either` - either
            * `affirmed` - affirmed
            * `negated` - negated
        state:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: 'Only reports in this state: pool, reading, disputed, final,
            excluded, hidden, stranded.'
          maxItems: 1000
        label:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this final label. Write it as TASK=LABEL.
          maxItems: 1000
        label_source:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with an agreed, adjudicated, single, imported
            or with_model label.
          maxItems: 1000
        reader:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports read by this person.
          maxItems: 1000
        batch:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports in this batch, by number or name.
          maxItems: 1000
        site:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports of this site, or of none.
          maxItems: 1000
        metadata_is:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this value of a column, year or icd_codes.
            Write it as NAME=VALUE.
          maxItems: 1000
        split:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports in train, dev or test.
          maxItems: 1000
        patient:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports of the patient with this public id.
          maxItems: 1000
        id:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this public id.
          maxItems: 1000
        changed_since:
          type: string
          minLength: 1
          description: Only reports that came or changed since this ISO 8601 time.
          maxLength: 200
        all:
          type: boolean
          default: false
          description: Reports without a final label too.
        complete:
          type: boolean
          default: false
          description: Only reports with every task's final label.
        text:
          type: boolean
          default: true
          description: False gives ids and labels alone.
        answers:
          type: boolean
          nullable: true
          description: 'Every reader''s answers. Default: in JSON Lines only.'
        text_answers:
          type: boolean
          default: false
          description: Add the answers to text questions.
        metadata:
          type: array
          items:
            type: string
            minLength: 1
          description: A metadata column, year or icd_codes.
          maxItems: 100
        name:
          type: string
          minLength: 1
          description: Such as v1.0. It can never be used again.
        description:
          type: string
          default: ''
          description: Markdown, for the card.
        licence:
          type: string
          default: ''
      required:
      - name
    NewReportRequest:
      type: object
      properties:
        source_id:
          anyOf:
          - type: string
            minLength: 1
          - type: number
          minLength: 1
          description: Sending it again with other text corrects the report.
        text:
          type: string
          maxLength: 33554432
        source_patient:
          anyOf:
          - type: string
            nullable: true
          - type: number
        split:
          type: string
          minLength: 1
          pattern: ^(train|dev|test)$
        date:
          type: string
          format: date
          nullable: true
        icd_codes:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        metadata:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              nullable: true
            - type: number
          description: Not de-identified.
        identifiers:
          type: array
          items:
            type: string
            minLength: 1
          description: Names of people, to be removed from the text.
          maxItems: 200
      required:
      - source_id
      - text
    NewRulingRequest:
      type: object
      properties:
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        revision:
          type: integer
          minimum: 0
          description: As the queue gave it.
        note:
          type: string
          default: ''
        replace:
          type: boolean
          default: false
          description: Replace your own ruling on this revision, if it arrived and
            nothing followed.
      required:
      - answers
      - revision
    NewSampleRequest:
      type: object
      properties:
        size:
          type: integer
          maximum: 10000
          minimum: 1
          default: 400
        seed:
          type: integer
          maximum: 2147483648
          minimum: 0
          format: int64
    NewSecondLooksRequest:
      type: object
      properties:
        size:
          type: integer
          maximum: 1000
          minimum: 1
          default: 50
        control_percent:
          type: integer
          maximum: 50
          minimum: 0
          default: 10
          description: The share of `size` that is drawn at random.
        tasks:
          type: array
          items:
            type: string
            minLength: 1
          description: Empty for all.
    NewStandingQueueRequest:
      type: object
      properties:
        readers:
          type: integer
          maximum: 20
          minimum: 1
        double_read_percent:
          type: number
          format: double
          maximum: 100
          minimum: 0
        allowed_readers:
          type: array
          items:
            type: string
            minLength: 1
        suggestion_policy:
          enum:
          - one
          - none
          - all
          - ''
          type: string
          description: |-
            * `one` - one
            * `none` - none
            * `all` - all
          x-spec-enum-id: c7d97ed53c26e42c
        size:
          type: integer
          maximum: 2000
          minimum: 1
          default: 50
        random_percent:
          type: integer
          maximum: 90
          minimum: 0
          default: 30
          description: The share of `size` that is drawn at random from dev and test.
        budget:
          type: integer
          maximum: 1000000
          minimum: 1
          nullable: true
          description: It stops after this many more reports.
    NewStudyRequest:
      type: object
      properties:
        slug:
          type: string
          minLength: 1
          maxLength: 60
          pattern: ^[-a-zA-Z0-9_]+$
        scheme:
          enum:
          - head-ct
          - ams
          type: string
          x-spec-enum-id: becb384187c3d3e6
          description: |-
            Or else give `tasks`.

            * `head-ct` - head-ct
            * `ams` - ams
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/TaskRequest'
        deid:
          $ref: '#/components/schemas/NewDeidRequest'
        title:
          type: string
          minLength: 1
          maxLength: 200
        readers:
          type: integer
          maximum: 20
          minimum: 1
        consensus:
          enum:
          - unanimity
          - majority
          type: string
          description: |-
            * `unanimity` - All readers must agree
            * `majority` - More than half must agree
          x-spec-enum-id: e646d5872eaa4e33
        readers_may_adjudicate:
          type: boolean
        lease_minutes:
          type: integer
          maximum: 10080
          minimum: 1
        earlier_reports:
          type: integer
          maximum: 50
          minimum: 0
        suggestion_policy:
          enum:
          - one
          - none
          - all
          type: string
          description: |-
            * `one` - At most one reader of a report
            * `none` - No reader
            * `all` - Every reader
          x-spec-enum-id: 76f5074cf5b4e7ad
        blind_percent:
          type: integer
          maximum: 100
          minimum: 0
        retrain_every:
          type: integer
          maximum: 1000000
          minimum: 0
        deidentify:
          type: boolean
        dev_percent:
          type: integer
          maximum: 99
          minimum: 0
        test_percent:
          type: integer
          maximum: 99
          minimum: 0
        synthetic:
          type: boolean
      required:
      - slug
    NewWebhook:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        url:
          type: string
          description: An administrator must have allowed it.
          maxLength: 2000
        events:
          type: array
          items:
            enum:
            - job.finished
            - batch.finished
            - model.activated
            - release.frozen
            type: string
            description: |-
              * `job.finished` - job.finished
              * `batch.finished` - batch.finished
              * `model.activated` - model.activated
              * `release.frozen` - release.frozen
            x-spec-enum-id: 9ec663e91967a7b4
          description: 'Default: all.'
          maxItems: 20
        active:
          type: boolean
          readOnly: true
          description: False once the receiver has answered 410.
        secret:
          type: string
          readOnly: true
          description: For checking signatures. It is shown only now.
      required:
      - active
      - id
      - secret
      - url
    NotedLeak:
      type: object
      properties:
        id:
          type: integer
        reporter:
          type: string
          nullable: true
        reported_at:
          type: string
          format: date-time
        text_version:
          type: integer
        note:
          type: string
      required:
      - id
      - note
      - reported_at
      - reporter
      - text_version
    Outcomes:
      type: object
      properties:
        sent:
          type: integer
        waiting:
          type: integer
        kept:
          type: integer
        changed:
          type: integer
        excluded:
          type: integer
        called_off:
          type: integer
      required:
      - called_off
      - changed
      - excluded
      - kept
      - sent
      - waiting
    PastConsent:
      type: object
      properties:
        at:
          type: string
          format: date-time
        actor:
          type: string
          nullable: true
          description: Null for the operator.
        host:
          type: string
        given:
          type: boolean
          description: False where it was withdrawn.
      required:
      - actor
      - at
      - given
      - host
    PastExport:
      type: object
      properties:
        at:
          type: string
          format: date-time
        actor:
          type: string
          nullable: true
          description: Null for the operator.
        event:
          type: string
        reports:
          type: integer
          nullable: true
        text:
          type: boolean
          nullable: true
        source_ids:
          type: boolean
      required:
      - actor
      - at
      - event
      - reports
      - source_ids
      - text
    PatchedBatchSettingsRequest:
      type: object
      properties:
        readers:
          type: integer
          maximum: 20
          minimum: 1
        double_read_percent:
          type: number
          format: double
          maximum: 100
          minimum: 0
        allowed_readers:
          type: array
          items:
            type: string
            minLength: 1
        suggestion_policy:
          enum:
          - one
          - none
          - all
          - ''
          type: string
          description: |-
            * `one` - one
            * `none` - none
            * `all` - all
          x-spec-enum-id: c7d97ed53c26e42c
        name:
          type: string
          minLength: 1
          maxLength: 200
    PatchedDeidSettingsRequest:
      type: object
      properties:
        deidentify:
          type: boolean
        mode:
          enum:
          - tags
          - generic
          - surrogates
          - relative
          type: string
          description: |-
            * `tags` - tags
            * `generic` - generic
            * `surrogates` - surrogates
            * `relative` - relative
          x-spec-enum-id: 08b50277f4575997
        day_first:
          type: boolean
          description: Read 03/04/2021 as 3 April.
        patterns_only:
          type: boolean
          description: For text that is not in English.
        always:
          type: array
          items:
            type: string
        never:
          type: array
          items:
            type: string
        transformer:
          type: string
          nullable: true
          description: Only an administrator may change it.
          maxLength: 500
    PatchedEthicsDetailsRequest:
      type: object
      properties:
        protocol:
          type: string
          maxLength: 100
        retain_until:
          type: string
          format: date
          nullable: true
    PatchedMemberChangeRequest:
      type: object
      properties:
        roles:
          type: array
          items:
            enum:
            - lead
            - annotator
            - adjudicator
            - analyst
            type: string
            description: |-
              * `lead` - lead
              * `annotator` - annotator
              * `adjudicator` - adjudicator
              * `analyst` - analyst
            x-spec-enum-id: defd24948b77229c
        active:
          type: boolean
        quota:
          type: integer
          maximum: 1000000
          minimum: 0
          nullable: true
        retire_answers:
          type: boolean
          writeOnly: true
          description: Only for one who stops annotating.
    PatchedPhrasesRequest:
      type: object
      properties:
        'on':
          type: boolean
          description: Whether the study has rules that are in use.
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/TaskPhrasesRequest'
          description: By task key.
    PatchedRulesRequest:
      type: object
      properties:
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/TaskRulesRequest'
          description: By task key.
    PatchedSecondReaderSettingsRequest:
      type: object
      properties:
        enabled:
          type: boolean
          nullable: true
        check_percent:
          type: integer
          maximum: 100
          minimum: 1
          description: The share of the model's agreements that a second person reads
            all the same.
    PatchedSettingsRequest:
      type: object
      properties:
        title:
          type: string
          minLength: 1
          maxLength: 200
        readers:
          type: integer
          maximum: 20
          minimum: 1
        consensus:
          enum:
          - unanimity
          - majority
          type: string
          description: |-
            * `unanimity` - All readers must agree
            * `majority` - More than half must agree
          x-spec-enum-id: e646d5872eaa4e33
        readers_may_adjudicate:
          type: boolean
        lease_minutes:
          type: integer
          maximum: 10080
          minimum: 1
        earlier_reports:
          type: integer
          maximum: 50
          minimum: 0
        suggestion_policy:
          enum:
          - one
          - none
          - all
          type: string
          description: |-
            * `one` - At most one reader of a report
            * `none` - No reader
            * `all` - Every reader
          x-spec-enum-id: 76f5074cf5b4e7ad
        blind_percent:
          type: integer
          maximum: 100
          minimum: 0
        retrain_every:
          type: integer
          maximum: 1000000
          minimum: 0
    Phrases:
      type: object
      properties:
        'on':
          type: boolean
          description: Whether the study has rules that are in use.
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/TaskPhrases'
          description: By task key.
    Predicted:
      type: object
      properties:
        id:
          type: string
          description: Its `source_id`, or else its place in the request, from 1.
        text:
          type: string
          nullable: true
          description: 'As the model read it: de-identified and cut.'
        suggestions:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Suggestion'
          nullable: true
          description: By task key.
        reason:
          type: string
          description: Why the two are null.
      required:
      - id
      - suggestions
      - text
    PredictingRequest:
      type: object
      properties:
        reports:
          type: array
          items:
            $ref: '#/components/schemas/TextToPredictRequest'
        model:
          type: string
          minLength: 1
          description: 'Default: the active one.'
          maxLength: 100
        explain:
          type: boolean
          default: false
          description: Add attention and evidence.
      required:
      - reports
    Predictions:
      type: object
      properties:
        predictions:
          type: array
          items:
            $ref: '#/components/schemas/Predicted'
      required:
      - predictions
    PredictionsUploadRequest:
      type: object
      properties:
        id:
          type: string
          description: The column with the report's id.
          maxLength: 500
        encoding:
          type: string
          description: Such as utf-8, mac-roman or gb18030.
          maxLength: 500
        review:
          type: boolean
          default: false
          description: 'Store nothing yet: check the file, and wait for a POST to
            columns/.'
        site:
          type: string
          default: ''
          description: The hospital whose ids these are.
          maxLength: 60
        file:
          type: string
          format: binary
        name:
          type: string
          minLength: 1
          description: What to call the model.
          maxLength: 100
        show:
          type: boolean
          default: false
          description: Show its suggestions to readers.
      required:
      - file
      - name
    Prevalence:
      type: object
      properties:
        model:
          type: string
          nullable: true
        batch:
          allOf:
          - $ref: '#/components/schemas/PrevalenceSample'
          nullable: true
        reports:
          type: integer
        reason:
          type: string
          description: Why nothing is estimated, or empty.
        notes:
          type: array
          items:
            type: string
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/TaskPrevalence'
          description: By key.
      required:
      - batch
      - model
      - notes
      - reason
      - reports
      - tasks
    PrevalenceSample:
      type: object
      properties:
        id:
          type: integer
        name:
          type: string
        method:
          type: string
        drawn:
          type: integer
      required:
      - drawn
      - id
      - method
      - name
    Progress:
      type: object
      properties:
        reports:
          type: object
          additionalProperties:
            type: integer
          description: 'By state: pool, reading, disputed, final, excluded, hidden.'
        readings_left:
          type: integer
        readings_per_day:
          type: number
          format: double
        stranded:
          type: integer
          description: Reports that no member can read or adjudicate, up to 1,000.
      required:
      - readings_left
      - readings_per_day
      - reports
      - stranded
    Prompt:
      type: object
      properties:
        id:
          type: string
          description: Such as prompt-2. The routes under models/ take it too.
        endpoint:
          type: string
        model:
          type: string
        guideline_version:
          type: integer
        instructions:
          type: string
        examples:
          type: integer
        active:
          type: boolean
        created_at:
          type: string
          format: date-time
      required:
      - active
      - created_at
      - endpoint
      - examples
      - guideline_version
      - id
      - instructions
      - model
    PromptInFull:
      type: object
      properties:
        id:
          type: string
          description: Such as prompt-2. The routes under models/ take it too.
        endpoint:
          type: string
        model:
          type: string
        guideline_version:
          type: integer
        instructions:
          type: string
        examples:
          type: integer
        active:
          type: boolean
        created_at:
          type: string
          format: date-time
        text:
          type: string
          description: The system message, without its examples.
        blocked:
          type: string
          description: Why no report may be sent with it now.
        answered:
          type: integer
        unquoted:
          type: integer
          description: Reports for which it quoted words that are not there.
        failed:
          type: object
          additionalProperties:
            type: integer
          description: Reports, by cause.
        prompt_tokens:
          type: integer
        reply_tokens:
          type: integer
        matches:
          type: object
          additionalProperties: {}
          description: 'By train and dev, and then by task key: of `n` answers, how
            many are the `same` as the final label.'
      required:
      - active
      - answered
      - blocked
      - created_at
      - endpoint
      - examples
      - failed
      - guideline_version
      - id
      - instructions
      - matches
      - model
      - prompt_tokens
      - reply_tokens
      - text
      - unquoted
    PromptPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Prompt'
      required:
      - next
      - results
    PurgeRequest:
      type: object
      properties:
        confirm:
          type: string
          minLength: 1
          description: The study's name.
      required:
      - confirm
    RawCount:
      type: object
      properties:
        count:
          type: integer
        value:
          type: number
          format: double
          nullable: true
      required:
      - count
      - value
    ReadingRequest:
      type: object
      properties:
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        unsure:
          type: boolean
          default: false
          description: Send the report to adjudication.
        note:
          type: string
          default: ''
        marks:
          type: array
          items:
            $ref: '#/components/schemas/MarkRequest'
      required:
      - answers
    Receipt:
      type: object
      properties:
        protocol:
          type: string
          maxLength: 100
        retain_until:
          type: string
          format: date
          nullable: true
        study:
          type: string
        title:
          type: string
        reports:
          type: integer
        sights:
          type: array
          items:
            $ref: '#/components/schemas/Sight'
          description: Who saw originals or identifiers.
        exports:
          type: array
          items:
            $ref: '#/components/schemas/PastExport'
        transfers:
          type: array
          items:
            $ref: '#/components/schemas/Transfer'
          description: The runs of language models.
        consents:
          type: array
          items:
            $ref: '#/components/schemas/PastConsent'
          description: To sending text that is not de-identified.
        asked_by:
          type: string
          nullable: true
          description: Null for the operator.
        asked_at:
          type: string
          format: date-time
        finished_at:
          type: string
          format: date-time
          nullable: true
        rows:
          type: object
          additionalProperties:
            type: integer
          description: Erased so far, by kind.
        files:
          type: integer
        file_bytes:
          type: integer
        scrubbing:
          type: string
        backups:
          type: array
          items:
            type: string
          description: Files in the data folder that still held the study. Delete
            them.
        sha256:
          type: string
          nullable: true
          description: As in the audit event study.destroyed.
      required:
      - asked_at
      - asked_by
      - backups
      - consents
      - exports
      - file_bytes
      - files
      - finished_at
      - protocol
      - reports
      - retain_until
      - rows
      - scrubbing
      - sha256
      - sights
      - study
      - title
      - transfers
    Recurrence:
      type: object
      properties:
        term:
          type: string
        reports:
          type: integer
          description: Counted up to 1,000.
        report:
          type: string
          description: The first of them, where `before` and `after` stand around
            it.
        before:
          type: string
        after:
          type: string
      required:
      - after
      - before
      - report
      - reports
      - term
    Registry:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/ListedModel'
        rules:
          allOf:
          - $ref: '#/components/schemas/ListedModel'
          nullable: true
          description: The current phrases and starter rules.
        test_looks:
          type: integer
      required:
      - next
      - results
      - rules
      - test_looks
    Release:
      type: object
      properties:
        name:
          type: string
        state:
          enum:
          - building
          - ready
          - failed
          - withdrawn
          type: string
          description: |-
            * `building` - building
            * `ready` - ready
            * `failed` - failed
            * `withdrawn` - withdrawn
          x-spec-enum-id: 80299d4118b635a0
        reason:
          type: string
          nullable: true
          description: Why it failed or was withdrawn.
        description:
          type: string
        licence:
          type: string
        frozen_at:
          type: string
          format: date-time
          nullable: true
        withdrawn_at:
          type: string
          format: date-time
          nullable: true
        size:
          type: integer
          nullable: true
        sha256:
          type: string
          nullable: true
          description: Of the zip.
        files:
          type: array
          items:
            $ref: '#/components/schemas/ReleasedFile'
        counts:
          type: object
          additionalProperties: {}
      required:
      - counts
      - description
      - files
      - frozen_at
      - licence
      - name
      - reason
      - sha256
      - size
      - state
      - withdrawn_at
    ReleasePage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Release'
      required:
      - next
      - results
    ReleasedFile:
      type: object
      properties:
        name:
          type: string
        size:
          type: integer
        sha256:
          type: string
      required:
      - name
      - sha256
      - size
    ReopeningRequest:
      type: object
      properties:
        tasks:
          type: array
          items:
            type: string
            minLength: 1
        note:
          type: string
          default: ''
      required:
      - tasks
    ReplacedSpan:
      type: object
      properties:
        start:
          type: integer
          minimum: 0
          description: In code points of `original`.
        end:
          type: integer
          minimum: 1
        type:
          enum:
          - PATIENT
          - PROVIDER
          - NAME
          - HOSPITAL
          - ORGANIZATION
          - ADDRESS
          - REGION
          - DATE
          - AGE
          - PHONE
          - EMAIL
          - URL
          - ID
          - OTHER
          type: string
          description: |-
            * `PATIENT` - PATIENT
            * `PROVIDER` - PROVIDER
            * `NAME` - NAME
            * `HOSPITAL` - HOSPITAL
            * `ORGANIZATION` - ORGANIZATION
            * `ADDRESS` - ADDRESS
            * `REGION` - REGION
            * `DATE` - DATE
            * `AGE` - AGE
            * `PHONE` - PHONE
            * `EMAIL` - EMAIL
            * `URL` - URL
            * `ID` - ID
            * `OTHER` - OTHER
          x-spec-enum-id: 6997e75a00de0bd5
        stand_in:
          type: string
        by_hand:
          type: boolean
      required:
      - by_hand
      - end
      - stand_in
      - start
      - type
    ReportInFull:
      type: object
      properties:
        id:
          type: string
        patient:
          type: string
        split:
          enum:
          - train
          - dev
          - test
          type: string
          description: |-
            * `train` - train
            * `dev` - dev
            * `test` - test
          x-spec-enum-id: d2333714700b0df4
        text:
          type: string
          nullable: true
          description: Null while the report is hidden for a leak.
        text_version:
          type: integer
        labels:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        label_sources:
          type: object
          additionalProperties:
            type: string
        annotations:
          type: array
          items:
            $ref: '#/components/schemas/ExportedReading'
        state:
          enum:
          - pool
          - reading
          - disputed
          - final
          - excluded
          - hidden
          type: string
          description: |-
            * `pool` - pool
            * `reading` - reading
            * `disputed` - disputed
            * `final` - final
            * `excluded` - excluded
            * `hidden` - hidden
          x-spec-enum-id: 4bb27730fc6fe076
        suggestions:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Suggestion'
          nullable: true
          description: By task key.
      required:
      - annotations
      - id
      - label_sources
      - labels
      - patient
      - split
      - state
      - suggestions
      - text
      - text_version
    ReportText:
      type: object
      properties:
        id:
          type: string
        text:
          type: string
      required:
      - id
      - text
    ReportsUploadRequest:
      type: object
      properties:
        id:
          type: string
          description: The column with the report's id.
          maxLength: 500
        encoding:
          type: string
          description: Such as utf-8, mac-roman or gb18030.
          maxLength: 500
        review:
          type: boolean
          default: false
          description: 'Store nothing yet: check the file, and wait for a POST to
            columns/.'
        site:
          type: string
          default: ''
          description: The hospital whose ids these are.
          maxLength: 60
        text:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: The report's text.
          maxItems: 2000
        more_text:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Added to the text, where it lacks them.
          maxItems: 2000
        patient:
          type: string
          description: The patient's id.
          maxLength: 500
        split:
          type: string
          description: The column that holds train, dev or test.
          maxLength: 500
        date:
          type: string
          description: The report's date.
          maxLength: 500
        date_order:
          enum:
          - day-first
          - month-first
          type: string
          description: |-
            * `day-first` - day-first
            * `month-first` - month-first
          x-spec-enum-id: 710c25680edc2afc
        icd:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: ICD codes.
          maxItems: 2000
        metadata:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Kept as they are, not de-identified.
          maxItems: 2000
        identifying:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: 'Values to remove from the text: COLUMN for names, or COLUMN=TYPE
            (PATIENT, PROVIDER, NAME, HOSPITAL, ORGANIZATION, ADDRESS, REGION, DATE,
            AGE, PHONE, EMAIL, URL, ID, OTHER).'
          maxItems: 2000
        ignore:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 500
          description: Left out.
          maxItems: 2000
        file:
          type: array
          items:
            type: string
            format: binary
          maxItems: 10000
        queue:
          type: boolean
          default: true
          description: False leaves new reports in the pool.
        pool_near_duplicates:
          type: boolean
          default: false
      required:
      - file
    Resent:
      type: object
      properties:
        messages:
          type: integer
      required:
      - messages
    Rules:
      type: object
      properties:
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/TaskRules'
          description: By task key.
      required:
      - tasks
    Ruling:
      type: object
      properties:
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        revision:
          type: integer
          minimum: 0
          description: As the queue gave it.
        note:
          type: string
          default: ''
      required:
      - answers
      - revision
    RunRequest:
      type: object
      properties:
        scope:
          enum:
          - trial
          - dev
          - test
          - queue
          - pool
          - all
          type: string
          description: |-
            * `trial` - Labelled training reports, as a trial
            * `dev` - Labelled validation reports, to compare versions
            * `test` - Labelled test reports, for the final score
            * `queue` - Training reports that wait for readers
            * `pool` - Unlabelled training reports, to teach a fast model
            * `all` - Every report, for a cohort
          x-spec-enum-id: eefd7ae4606ddf75
        limit:
          type: integer
          maximum: 1000000
          minimum: 1
          description: A random sample of this many. A trial takes 20 unless told.
        retry:
          type: boolean
          default: false
          description: Also ask again after refusals and bad replies.
        confirm:
          type: boolean
          default: false
          description: A large run is refused without it.
      required:
      - scope
    RunSize:
      type: object
      properties:
        reports:
          type: integer
          description: Those that it has not answered yet.
        prompt_tokens:
          type: integer
          description: An estimate, on the high side.
        most_reply_tokens:
          type: integer
        large:
          type: boolean
      required:
      - large
      - most_reply_tokens
      - prompt_tokens
      - reports
    SavedReading:
      type: object
      properties:
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        unsure:
          type: boolean
          default: false
          description: Send the report to adjudication.
        note:
          type: string
          default: ''
        marks:
          type: array
          items:
            $ref: '#/components/schemas/Mark'
        assignment:
          type: integer
        report:
          type: string
        revision:
          type: integer
      required:
      - answers
      - assignment
      - report
      - revision
    SavedReadingPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/SavedReading'
      required:
      - next
      - results
    Scheme:
      type: object
      properties:
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/Task'
      required:
      - tasks
    SchemeRequest:
      type: object
      properties:
        tasks:
          type: array
          items:
            $ref: '#/components/schemas/TaskRequest'
      required:
      - tasks
    ScoringRequest:
      type: object
      properties:
        split:
          enum:
          - dev
          - test
          type: string
          description: |-
            * `dev` - dev
            * `test` - test
          x-spec-enum-id: 9ccbca8af6bd4ed8
      required:
      - split
    SecondLook:
      type: object
      properties:
        report:
          type: string
        task:
          type: string
        check:
          type: integer
        outcome:
          type: string
          description: waiting, kept, changed, excluded or called_off.
        label:
          type: string
          description: As it was when sent.
        source:
          type: string
        ruled:
          type: string
          nullable: true
          description: This and the rest are null until the ruling.
        predicted:
          type: string
          nullable: true
        probability:
          type: number
          format: double
          nullable: true
          description: The model's, for `label`.
        control:
          type: boolean
          nullable: true
      required:
      - check
      - control
      - label
      - outcome
      - predicted
      - probability
      - report
      - ruled
      - source
      - task
    SecondLookPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/SecondLook'
      required:
      - next
      - results
    SecondLooks:
      type: object
      properties:
        all:
          $ref: '#/components/schemas/Outcomes'
        suspects:
          $ref: '#/components/schemas/Outcomes'
        controls:
          $ref: '#/components/schemas/Outcomes'
        tasks:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Outcomes'
        sources:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Outcomes'
          description: By the source of the label sent.
        checks:
          type: array
          items:
            $ref: '#/components/schemas/LabelCheck'
      required:
      - all
      - checks
      - controls
      - sources
      - suspects
      - tasks
    Sections:
      type: object
      properties:
        sections:
          type: array
          items:
            enum:
            - chief_complaint
            - hpi
            - physical_exam
            - assessment
            - indication
            - comparison
            - technique
            - findings
            - impression
            - addendum
            type: string
            description: |-
              * `chief_complaint` - chief_complaint
              * `hpi` - hpi
              * `physical_exam` - physical_exam
              * `assessment` - assessment
              * `indication` - indication
              * `comparison` - comparison
              * `technique` - technique
              * `findings` - findings
              * `impression` - impression
              * `addendum` - addendum
            x-spec-enum-id: 26112f70b402e6f5
          description: Empty for the whole text.
          maxItems: 100
        sampled:
          type: integer
          readOnly: true
        found:
          type: object
          additionalProperties:
            type: integer
          readOnly: true
          description: The sampled reports with each section.
        without_sections:
          type: integer
          readOnly: true
          description: Reports that are served whole.
        job:
          allOf:
          - $ref: '#/components/schemas/Job'
          readOnly: true
          nullable: true
          description: The latest that cut the reports again.
      required:
      - found
      - job
      - sampled
      - sections
      - without_sections
    SectionsRequest:
      type: object
      properties:
        sections:
          type: array
          items:
            enum:
            - chief_complaint
            - hpi
            - physical_exam
            - assessment
            - indication
            - comparison
            - technique
            - findings
            - impression
            - addendum
            type: string
            description: |-
              * `chief_complaint` - chief_complaint
              * `hpi` - hpi
              * `physical_exam` - physical_exam
              * `assessment` - assessment
              * `indication` - indication
              * `comparison` - comparison
              * `technique` - technique
              * `findings` - findings
              * `impression` - impression
              * `addendum` - addendum
            x-spec-enum-id: 26112f70b402e6f5
          description: Empty for the whole text.
          maxItems: 100
      required:
      - sections
    SendingRequest:
      type: object
      properties:
        model:
          type: string
          minLength: 1
          default: ''
          description: 'A model''s name, such as v3. Default: the latest classification.'
        label:
          type: array
          items:
            type: string
            minLength: 1
          description: 'TASK=LABEL: the final label if there is one, or else the predicted.'
          maxItems: 100
        min_probability:
          type: number
          format: double
          description: Of the labels named, from 0 to 1.
        max_probability:
          type: number
          format: double
        origin:
          enum:
          - final
          - predicted
          type: string
          description: |-
            * `final` - final
            * `predicted` - predicted
          x-spec-enum-id: c555f8a86d721737
        split:
          type: array
          items:
            type: string
            minLength: 1
          description: train, dev or test.
          maxItems: 100
        changed_since:
          type: string
          minLength: 1
          description: Only reports that changed, or got their prediction, since this
            ISO 8601 time.
          maxLength: 200
        size:
          type: integer
          maximum: 10000
          minimum: 1
        name:
          type: string
          minLength: 1
          default: ''
          maxLength: 200
      required:
      - size
    Sent:
      type: object
      properties:
        batch:
          type: integer
        reports:
          type: integer
      required:
      - batch
      - reports
    Share:
      type: object
      properties:
        value:
          type: number
          format: double
          nullable: true
        low:
          type: number
          format: double
          nullable: true
        high:
          type: number
          format: double
          nullable: true
        reason:
          type: string
          description: Why there is no value.
      required:
      - high
      - low
      - value
    ShownReport:
      type: object
      properties:
        id:
          type: string
        text_version:
          type: integer
      required:
      - id
      - text_version
    Sight:
      type: object
      properties:
        actor:
          type: string
          nullable: true
          description: Null for the operator.
        event:
          type: string
        times:
          type: integer
        reports:
          type: integer
          description: Distinct reports, where the event names one.
        first:
          type: string
          format: date-time
        last:
          type: string
          format: date-time
      required:
      - actor
      - event
      - first
      - last
      - reports
      - times
    SkippedRow:
      type: object
      properties:
        file:
          type: string
        row:
          type: integer
          nullable: true
        reason:
          type: string
      required:
      - file
      - reason
      - row
    StandingQueue:
      type: object
      properties:
        running:
          type: boolean
        size:
          type: integer
        random_percent:
          type: integer
        budget:
          type: integer
          nullable: true
          description: Reports that it may still draw.
        stopped_because:
          type: string
      required:
      - budget
      - random_percent
      - running
      - size
      - stopped_because
    Study:
      type: object
      properties:
        slug:
          type: string
          maxLength: 60
          pattern: ^[-a-zA-Z0-9_]+$
        title:
          type: string
          maxLength: 200
        readers:
          type: integer
          maximum: 20
          minimum: 1
        consensus:
          enum:
          - unanimity
          - majority
          type: string
          description: |-
            * `unanimity` - All readers must agree
            * `majority` - More than half must agree
          x-spec-enum-id: e646d5872eaa4e33
        readers_may_adjudicate:
          type: boolean
        lease_minutes:
          type: integer
          maximum: 10080
          minimum: 1
        earlier_reports:
          type: integer
          maximum: 50
          minimum: 0
        suggestion_policy:
          enum:
          - one
          - none
          - all
          type: string
          description: |-
            * `one` - At most one reader of a report
            * `none` - No reader
            * `all` - Every reader
          x-spec-enum-id: 76f5074cf5b4e7ad
        blind_percent:
          type: integer
          maximum: 100
          minimum: 0
        retrain_every:
          type: integer
          maximum: 1000000
          minimum: 0
        deidentify:
          type: boolean
        dev_percent:
          type: integer
          maximum: 99
          minimum: 0
        test_percent:
          type: integer
          maximum: 99
          minimum: 0
        synthetic:
          type: boolean
        created_at:
          type: string
          format: date-time
        state:
          enum:
          - open
          - closed
          - destroyed
          type: string
          description: |-
            * `open` - Open
            * `closed` - Closed
            * `destroyed` - Destroyed
          x-spec-enum-id: 41909c3c1d18c7ba
        closed_at:
          type: string
          format: date-time
          nullable: true
      required:
      - slug
      - title
    StudyPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Study'
      required:
      - next
      - results
    StudyReport:
      type: object
      properties:
        study:
          type: string
        synthetic:
          type: boolean
        made_at:
          type: string
          format: date-time
        min_cell:
          type: integer
        methods:
          type: string
          description: Blanks for the authors are in brackets.
        tables:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/StudyReportTable'
      required:
      - made_at
      - methods
      - min_cell
      - study
      - synthetic
      - tables
    StudyReportTable:
      type: object
      properties:
        title:
          type: string
        columns:
          type: array
          items:
            type: string
        rows:
          type: array
          items:
            type: array
            items:
              nullable: true
        notes:
          type: array
          items:
            type: string
      required:
      - columns
      - notes
      - rows
      - title
    SubmissionRequest:
      type: object
      properties:
        answers:
          type: object
          additionalProperties:
            anyOf:
            - type: string
              minLength: 1
              nullable: true
            - type: number
            - type: array
              items:
                type: string
            nullable: true
          description: 'By task key: a label''s code, a list of codes, a number or
            a text. Null is “not stated”. A task that does not apply is left out.'
        unsure:
          type: boolean
          default: false
          description: Send the report to adjudication.
        note:
          type: string
          default: ''
        marks:
          type: array
          items:
            $ref: '#/components/schemas/MarkRequest'
        seconds:
          type: number
          format: double
          maximum: 86400
          minimum: 0
          nullable: true
          description: 'Default: since `next`.'
      required:
      - answers
    Suggestion:
      type: object
      properties:
        source:
          type: string
        label:
          anyOf:
          - type: string
            minLength: 1
            nullable: true
          - type: number
          - type: array
            items:
              type: string
          nullable: true
        probabilities:
          type: object
          additionalProperties:
            type: number
            format: double
        by_rules:
          type: boolean
          description: It comes from rules, so `probabilities` only marks the label
            with a 1.
        unanswered:
          type: array
          items:
            type: string
          description: The labels of a `multiple` that it has no view on.
        unquoted:
          type: boolean
          description: The model quoted words that are not in the report.
        attention:
          type: array
          items:
            $ref: '#/components/schemas/Highlight'
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/Highlight'
      required:
      - label
      - source
    Task:
      type: object
      properties:
        key:
          type: string
        title:
          type: string
        kind:
          enum:
          - choice
          - multiple
          - number
          - text
          type: string
          x-spec-enum-id: 4f5544e91e81513e
          description: |-
            Left out for a choice.

            * `choice` - choice
            * `multiple` - multiple
            * `number` - number
            * `text` - text
        ordinal:
          type: boolean
          default: false
        labels:
          type: array
          items:
            $ref: '#/components/schemas/Label'
          description: Empty for a number or a text.
        show_if:
          allOf:
          - $ref: '#/components/schemas/Condition'
          nullable: true
          description: Ask this only after any of these answers to that task.
        unit:
          type: string
        min:
          type: number
          format: double
          nullable: true
        max:
          type: number
          format: double
          nullable: true
        tolerance:
          type: number
          format: double
          description: Readers who differ by no more than this agree.
      required:
      - key
      - title
    TaskPhrases:
      type: object
      properties:
        phrases:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: By label code. It replaces all of the task's phrases.
        starter:
          type: boolean
          description: Use the built-in scheme's starter rules.
    TaskPhrasesRequest:
      type: object
      properties:
        phrases:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
              minLength: 1
          description: By label code. It replaces all of the task's phrases.
        starter:
          type: boolean
          description: Use the built-in scheme's starter rules.
    TaskPrevalence:
      type: object
      properties:
        title:
          type: string
        population:
          type: integer
          description: The reports that the shares are of.
        counted:
          type: integer
          description: Those of them that enter by their final label.
        n:
          type: integer
          description: The sampled reports that check the model.
        learnt_from:
          type: integer
          description: Those read before it was trained, which cannot.
        disputed:
          type: integer
        unread:
          type: integer
        labels:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/LabelPrevalence'
          description: By code.
      required:
      - counted
      - disputed
      - labels
      - learnt_from
      - n
      - population
      - title
      - unread
    TaskRequest:
      type: object
      properties:
        key:
          type: string
          minLength: 1
        title:
          type: string
          minLength: 1
        kind:
          enum:
          - choice
          - multiple
          - number
          - text
          type: string
          x-spec-enum-id: 4f5544e91e81513e
          description: |-
            Left out for a choice.

            * `choice` - choice
            * `multiple` - multiple
            * `number` - number
            * `text` - text
        ordinal:
          type: boolean
          default: false
        labels:
          type: array
          items:
            $ref: '#/components/schemas/LabelRequest'
          description: Empty for a number or a text.
        show_if:
          allOf:
          - $ref: '#/components/schemas/ConditionRequest'
          nullable: true
          description: Ask this only after any of these answers to that task.
        unit:
          type: string
        min:
          type: number
          format: double
          nullable: true
        max:
          type: number
          format: double
          nullable: true
        tolerance:
          type: number
          format: double
          description: Readers who differ by no more than this agree.
      required:
      - key
      - title
    TaskRules:
      type: object
      properties:
        keywords:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: By label code.
        codes:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: By label code.
    TaskRulesRequest:
      type: object
      properties:
        keywords:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
              minLength: 1
          description: By label code.
        codes:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
              minLength: 1
          description: By label code.
    TextToPredictRequest:
      type: object
      properties:
        text:
          type: string
          minLength: 1
          maxLength: 500000
        source_id:
          anyOf:
          - type: string
            minLength: 1
          - type: number
          minLength: 1
          default: ''
          description: Given back as `id`.
        source_patient:
          anyOf:
          - type: string
            nullable: true
          - type: number
          default: ''
        date:
          type: string
          format: date
          nullable: true
        icd_codes:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 20
          maxItems: 200
      required:
      - text
    TrainingRequest:
      type: object
      properties:
        model:
          enum:
          - auto
          - context-nam
          - context-cnn
          - nam
          - nam-published
          - cnn
          - obeid-d50
          - obeid-d200
          - obeid-w2v
          - context-linear
          - svm
          - linear
          - logistic-tf
          - logistic-tfnorm
          - logistic-binary
          - logistic-tfidf
          - svm-tf
          - svm-tfnorm
          - svm-binary
          - svm-tfidf
          - forest-tf
          - forest-tfnorm
          - forest-binary
          - forest-tfidf
          - obeid-bayes
          - obeid-lasso
          - obeid-tree
          - obeid-forest
          - obeid-svm
          - obeid-mlp
          - rules
          - keywords
          - icd
          - majority
          - encoder
          type: string
          description: |-
            * `auto` - auto
            * `context-nam` - context-nam
            * `context-cnn` - context-cnn
            * `nam` - nam
            * `nam-published` - nam-published
            * `cnn` - cnn
            * `obeid-d50` - obeid-d50
            * `obeid-d200` - obeid-d200
            * `obeid-w2v` - obeid-w2v
            * `context-linear` - context-linear
            * `svm` - svm
            * `linear` - linear
            * `logistic-tf` - logistic-tf
            * `logistic-tfnorm` - logistic-tfnorm
            * `logistic-binary` - logistic-binary
            * `logistic-tfidf` - logistic-tfidf
            * `svm-tf` - svm-tf
            * `svm-tfnorm` - svm-tfnorm
            * `svm-binary` - svm-binary
            * `svm-tfidf` - svm-tfidf
            * `forest-tf` - forest-tf
            * `forest-tfnorm` - forest-tfnorm
            * `forest-binary` - forest-binary
            * `forest-tfidf` - forest-tfidf
            * `obeid-bayes` - obeid-bayes
            * `obeid-lasso` - obeid-lasso
            * `obeid-tree` - obeid-tree
            * `obeid-forest` - obeid-forest
            * `obeid-svm` - obeid-svm
            * `obeid-mlp` - obeid-mlp
            * `rules` - rules
            * `keywords` - keywords
            * `icd` - icd
            * `majority` - majority
            * `encoder` - encoder
          x-spec-enum-id: 47ded3bf9bb65c8d
          default: auto
        seed:
          type: integer
          default: 0
        embedding:
          enum:
          - skipgram
          - cbow
          - random
          - file
          type: string
          x-spec-enum-id: b22ea0353130d95e
          description: |-
            `file` takes the vectors last sent to models/vectors/.

            * `skipgram` - skipgram
            * `cbow` - cbow
            * `random` - random
            * `file` - file
        width:
          type: integer
        attention_filters:
          type: integer
        max_epochs:
          type: integer
        shared_encoder:
          type: boolean
          default: true
          description: One network for all tasks.
        encoder:
          type: string
          minLength: 1
          description: A pretrained encoder's hub name or folder, for the model `encoder`
            or `auto`. Only an administrator may name one that the study has not used.
          maxLength: 300
        fine_tune:
          type: boolean
          default: false
          description: Train the encoder, and not only its head.
        test:
          type: boolean
          default: false
          description: Score on the test split. The look is counted.
        teacher:
          type: string
          minLength: 1
          description: A model, such as prompt-2, whose labels on unlabelled train
            reports it also learns from.
          maxLength: 100
    Transfer:
      type: object
      properties:
        actor:
          type: string
          nullable: true
          description: Null for the operator.
        endpoint:
          type: string
        host:
          type: string
        model:
          type: string
        first:
          type: string
          format: date-time
        last:
          type: string
          format: date-time
        reports:
          type: integer
          description: A run that was stopped may have sent fewer.
        examples:
          type: integer
          description: Labelled reports that went with every request.
        deidentified:
          type: boolean
      required:
      - actor
      - deidentified
      - endpoint
      - examples
      - first
      - host
      - last
      - model
      - reports
    Vectors:
      type: object
      properties:
        name:
          type: string
          readOnly: true
        checksum:
          type: string
          readOnly: true
          description: SHA-256.
      required:
      - checksum
      - name
    VectorsRequest:
      type: object
      properties:
        vectors:
          type: string
          format: binary
          writeOnly: true
      required:
      - vectors
    Vocabulary:
      type: object
      properties:
        words:
          type: array
          items:
            type: string
          description: The commonest first.
        warnings:
          type: array
          items:
            type: string
      required:
      - warnings
      - words
    Webhook:
      type: object
      properties:
        id:
          type: integer
          readOnly: true
        url:
          type: string
          description: An administrator must have allowed it.
          maxLength: 2000
        events:
          type: array
          items:
            enum:
            - job.finished
            - batch.finished
            - model.activated
            - release.frozen
            type: string
            description: |-
              * `job.finished` - job.finished
              * `batch.finished` - batch.finished
              * `model.activated` - model.activated
              * `release.frozen` - release.frozen
            x-spec-enum-id: 9ec663e91967a7b4
          description: 'Default: all.'
          maxItems: 20
        active:
          type: boolean
          readOnly: true
          description: False once the receiver has answered 410.
      required:
      - active
      - id
      - url
    WebhookPage:
      type: object
      properties:
        next:
          type: string
          format: uri
          nullable: true
        results:
          type: array
          items:
            $ref: '#/components/schemas/Webhook'
      required:
      - next
      - results
    WebhookRequest:
      type: object
      properties:
        url:
          type: string
          minLength: 1
          description: An administrator must have allowed it.
          maxLength: 2000
        events:
          type: array
          items:
            enum:
            - job.finished
            - batch.finished
            - model.activated
            - release.frozen
            type: string
            description: |-
              * `job.finished` - job.finished
              * `batch.finished` - batch.finished
              * `model.activated` - model.activated
              * `release.frozen` - release.frozen
            x-spec-enum-id: 9ec663e91967a7b4
          description: 'Default: all.'
          maxItems: 20
      required:
      - url
    WhereRequest:
      type: object
      properties:
        phrase:
          type: string
          minLength: 1
          description: Only reports with these words in a row, in any case; * stands
            for any ending.
          maxLength: 200
        mention:
          enum:
          - either
          - affirmed
          - negated
          type: string
          x-spec-enum-id: 24d3c56d184892c1
          description: |-
            Only reports where the phrase is affirmed, negated or either (the default).

            * `either` - either
            * `affirmed` - affirmed
            * `negated` - negated
        state:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: 'Only reports in this state: pool, reading, disputed, final,
            excluded, hidden, stranded.'
          maxItems: 1000
        label:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this final label. Write it as TASK=LABEL.
          maxItems: 1000
        label_source:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with an agreed, adjudicated, single, imported
            or with_model label.
          maxItems: 1000
        reader:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports read by this person.
          maxItems: 1000
        batch:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports in this batch, by number or name.
          maxItems: 1000
        site:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports of this site, or of none.
          maxItems: 1000
        metadata_is:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this value of a column, year or icd_codes.
            Write it as NAME=VALUE.
          maxItems: 1000
        split:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports in train, dev or test.
          maxItems: 1000
        patient:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports of the patient with this public id.
          maxItems: 1000
        id:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          description: Only reports with this public id.
          maxItems: 1000
        changed_since:
          type: string
          minLength: 1
          description: Only reports that came or changed since this ISO 8601 time.
          maxLength: 200
    WithdrawalRequest:
      type: object
      properties:
        source_patient:
          anyOf:
          - type: string
            minLength: 1
          - type: number
          minLength: 1
          description: The patient’s MRN (medical record number)
        source_id:
          anyOf:
          - type: string
            minLength: 1
          - type: number
          minLength: 1
          description: The accession number of one of their reports
        patient:
          type: string
          minLength: 1
          description: The patient’s id in Overread
        report:
          type: string
          minLength: 1
          description: The id in Overread of one of their reports
        site:
          type: string
          description: Needed if several sites use that id. `none` means no site.
        dry_run:
          type: boolean
          default: false
          description: Only say what would be erased.
    Word:
      type: object
      properties:
        word:
          type: string
        type:
          type: string
          nullable: true
          description: The class that it was removed as.
        patients:
          type: integer
        mentions:
          type: integer
        after_title:
          type: integer
          description: Mentions that follow a title such as Dr.
        everyday:
          type: boolean
          description: It is also a common or a clinical word.
        decision:
          type: string
          nullable: true
          description: Set until the study is de-identified again.
        examples:
          type: array
          items:
            $ref: '#/components/schemas/WordExample'
      required:
      - after_title
      - decision
      - everyday
      - examples
      - mentions
      - patients
      - type
      - word
    WordDecisionRequest:
      type: object
      properties:
        word:
          type: string
          minLength: 1
          maxLength: 200
        decision:
          enum:
          - remove
          - keep
          - leave
          - undo
          type: string
          description: |-
            * `remove` - remove
            * `keep` - keep
            * `leave` - leave
            * `undo` - undo
          x-spec-enum-id: 879c84f686149d48
      required:
      - decision
      - word
    WordExample:
      type: object
      properties:
        report:
          type: string
        before:
          type: string
        word:
          type: string
        after:
          type: string
      required:
      - after
      - before
      - report
      - word
    Words:
      type: object
      properties:
        reports:
          type: integer
          description: How many originals were read.
        next:
          type: integer
          nullable: true
          description: Give this as `after` for the next reports.
        removed:
          type: array
          items:
            $ref: '#/components/schemas/Word'
        removed_total:
          type: integer
        stayed:
          type: array
          items:
            $ref: '#/components/schemas/Word'
        stayed_total:
          type: integer
      required:
      - next
      - removed
      - removed_total
      - reports
      - stayed
      - stayed_total
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: sessionid
    token:
      type: http
      scheme: bearer

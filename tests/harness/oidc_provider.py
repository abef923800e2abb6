"""A small OpenID Connect provider on loopback. It checks the client's secret, its address and PKCE."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.utils import redirect

CLIENT, SECRET = "overread", "a secret"


class Provider:
    """`person` is who is logged in there. `token_claims` overrides what the next ID tokens say."""

    def __init__(self):
        self.key, self.grants = ec.generate_private_key(ec.SECP256R1()), {}
        self.person, self.token_claims, self.asked = {"sub": "1001"}, {}, {}
        self.server = make_server("127.0.0.1", 0, Request.application(self.answer), threaded=True)
        self.issuer = f"http://127.0.0.1:{self.server.port}"

    def answer(self, request):
        reply = getattr(
            self, request.path.rpartition("/")[2].replace("-", "_"), lambda _: Response(status=404)
        )(request)
        return Response(json.dumps(reply), mimetype="application/json") if isinstance(reply, dict) else reply

    def openid_configuration(self, request):
        endpoints = {
            f"{name}_endpoint": f"{self.issuer}/{name}" for name in ("authorization", "token", "userinfo")
        }
        return {"issuer": self.issuer, "jwks_uri": f"{self.issuer}/keys", **endpoints}

    def keys(self, request):
        key = jwt.algorithms.ECAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        return {"keys": [{**key, "kid": "1", "alg": "ES256"}]}

    def authorization(self, request):
        self.asked, code = request.args.to_dict(), secrets.token_hex()
        self.grants[code] = self.asked
        outcome = {"code": code} if self.person else {"error": "access_denied"}
        return redirect(
            f"{self.asked['redirect_uri']}?{urlencode({**outcome, 'state': self.asked['state']})}"
        )

    def token(self, request):
        form = request.form
        asked = self.grants.pop(form["code"])
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(
            b"="
        )
        basic = request.authorization
        self.method = "client_secret_basic" if basic else "client_secret_post"
        client = (basic.username, basic.password) if basic else (form["client_id"], form["client_secret"])
        given = (*client, form["redirect_uri"], challenge.decode())
        if given != (CLIENT, SECRET, asked["redirect_uri"], asked["code_challenge"]):
            return Response(status=400)
        claims = {"iss": self.issuer, "aud": CLIENT, "exp": int(time.time()) + 300, "nonce": asked["nonce"]}
        id_token = jwt.encode(claims | self.person | self.token_claims, self.key, "ES256", {"kid": "1"})
        return {"access_token": "access", "token_type": "Bearer", "id_token": id_token}

    def userinfo(self, request):
        return self.person if request.authorization.token == "access" else Response(status=401)


@contextmanager
def running_provider(settings):
    provider = Provider()
    settings.OVERREAD_OIDC_ISSUER, settings.OVERREAD_OIDC_NAME = provider.issuer, "Hospital ID"
    settings.OVERREAD_OIDC_CLIENT_ID, settings.OVERREAD_OIDC_CLIENT_SECRET = CLIENT, SECRET
    threading.Thread(target=provider.server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield provider
    finally:
        provider.server.shutdown()

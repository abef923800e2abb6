"""The one filter of reports, for lists, draws and exports.

Other topics call `filters`, `finding` and `stranded`. Their pages and routes use `forms` and `serializers`.
"""

"""People's accounts: passwords, second factors, single sign-on, lock-outs, sessions and API tokens.

Other topics call `services` to find or make a user, and `tokens` to authenticate a request.
"""

from annotation.accounts import services as accounts
from annotation.core.permissions import OPERATOR
from tests.harness.scene import MARKUP, ROLES, Route

USERS = f"{ROLES} outsider"
ANYONE = f"{USERS} anonymous"


def routes(scene):
    setup = accounts.setup_link().split("/")[2:3]
    link = accounts.issue_password_link(actor=OPERATOR, user=scene.bob).split("/")[2:4]
    accounts.create_token(actor=OPERATOR, user=scene.lead, label=MARKUP, study=scene.study)
    return [
        Route("health", ANYONE, in_study=False),
        Route("login", ANYONE, in_study=False),
        Route("logout", ANYONE, method="post", in_study=False),
        Route("activity", ANYONE, in_study=False),
        Route("activity", ANYONE, method="post", in_study=False),
        Route("login-code", ANYONE, in_study=False),
        Route("login-second-factor", ANYONE, in_study=False),
        Route("account-name", USERS, method="post", data={"name": MARKUP}, in_study=False),
        Route("second-factor", USERS, in_study=False),
        Route("second-factor-set-up", USERS, in_study=False),
        Route("sign-on", ANYONE, method="post", in_study=False),
        Route("openid_connect_callback", ANYONE, ["oidc"], in_study=False),
        Route("sign-on-connect", USERS, method="post", in_study=False),
        Route("users", "administrator", in_study=False),
        Route("user", "administrator", [scene.bob.pk], in_study=False),
        Route("user", "administrator", [scene.bob.pk], "post", {"action": "disable"}, in_study=False),
        Route("setup", ANYONE, setup, in_study=False),
        Route("set-password", ANYONE, link, in_study=False),
        Route("account", USERS, in_study=False),
        Route("token-new", USERS, method="post", in_study=False),
        Route("token-revoke", USERS, [1], "post", in_study=False),
        Route("home", USERS, in_study=False),
        Route("study-new", "lead", in_study=False),
        Route("study-join", "", method="post"),
        Route("api-schema", ANYONE, in_study=False),
        Route("api-docs", USERS, in_study=False),
    ]

from annotation.permissions import OPERATOR
from annotation.services import accounts
from tests.scene import ROLES, Route

USERS = f"{ROLES} outsider"
ANYONE = f"{USERS} anonymous"


def routes(scene):
    setup = accounts.setup_link().split("/")[2:3]
    link = accounts.issue_password_link(actor=OPERATOR, user=scene.bob).split("/")[2:4]
    return [
        Route("health", ANYONE, in_study=False),
        Route("login", ANYONE, in_study=False),
        Route("logout", ANYONE, method="post", in_study=False),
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

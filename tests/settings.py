"""The product's settings, on a throwaway store. A developer's own *_URL variables are never used."""

import atexit
import os
import shutil
import tempfile

if "TARAZA_TEST_HOME" not in os.environ:  # Otherwise this is a child process of the suite.
    os.environ["TARAZA_TEST_HOME"] = tempfile.mkdtemp(prefix="taraza-test-")
    atexit.register(shutil.rmtree, os.environ["TARAZA_TEST_HOME"], ignore_errors=True)
os.environ["TARAZA_HOME"] = os.environ["TARAZA_TEST_HOME"]
for name in ("DATABASE_URL", "REDIS_URL", "OPENSEARCH_URL", "TARAZA_URL", "EMAIL_URL"):
    os.environ[name] = os.environ.get(f"TARAZA_TEST_{name}", "")
os.environ["TARAZA_SEARCH_HOSTS"] = os.environ["TARAZA_OIDC_ISSUER"] = ""
# A closed port, so that no test and no child process can call the ministry.
os.environ["TARAZA_CBD_URL"] = os.environ.get("TARAZA_TEST_TARAZA_CBD_URL", "http://127.0.0.1:1")
os.environ["TARAZA_NEURAL"] = os.environ.get("TARAZA_TEST_TARAZA_NEURAL", "false")

from config.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
INSTALLED_APPS += ["tests.probe"]  # noqa: F405

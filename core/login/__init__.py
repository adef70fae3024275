"""Getting in: the password, its reset, TOTP and OIDC. django-allauth runs the steps; no URL is its own."""

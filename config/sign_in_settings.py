"""Passwords, second factors and sessions."""

AUTH_USER_MODEL = "merchants.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "merchants.passwords.LongEnough", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "merchants.adapters.AccountAdapter"
ACCOUNT_RATE_LIMITS = {"reauthenticate": "5/5m/user", "reset_password": "20/m/ip,3/h/key"}
MFA_ADAPTER = "merchants.adapters.SecondFactorAdapter"
MFA_FORMS = {"authenticate": "merchants.adapters.SignInCodeForm"}
MFA_TOTP_ISSUER = "Tillguard"
MFA_TOTP_TOLERANCE = 1  # A phone's clock may be half a minute out.

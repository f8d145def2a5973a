from django.contrib.auth.password_validation import MinimumLengthValidator
from django.utils.translation import ngettext


class LongEnough(MinimumLengthValidator):
    """Django's own message has no Arabic."""

    def get_error_message(self) -> str:
        return ngettext(
            "This password is too short. Use at least {count} character.",
            "This password is too short. Use at least {count} characters.",
            self.min_length,
        ).format(count=self.min_length)

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

# Names that every store starts with, or is likely to add; listed so that they are translated.
LANGUAGE_NAMES = {"ru": gettext_noop("Russian"), "ky": gettext_noop("Kyrgyz"), "en": gettext_noop("English")}
MAX_TOKEN_NAME = 100


class Language(models.Model):
    code = models.CharField(
        _("code"),
        primary_key=True,
        max_length=3,
        validators=[
            RegexValidator(r"\A[a-z]{2,3}\Z", _("Use two or three small Latin letters, such as ky."))
        ],
    )
    name = models.CharField(_("name"), max_length=60)

    class Meta:
        ordering = ["-code"]
        verbose_name = _("language")
        verbose_name_plural = _("languages")

    def __str__(self) -> str:
        return gettext(self.name)


class Roles(models.Model):
    is_annotator = models.BooleanField(
        _("annotator"), default=False, help_text=_("Writes, judges and reviews queries.")
    )
    is_admin = models.BooleanField(
        _("admin"), default=False, help_text=_("Manages people, sets and assignment, and freezes.")
    )
    is_engineer = models.BooleanField(
        _("engineer"), default=False, help_text=_("Manages search systems and downloads releases.")
    )

    class Meta:
        abstract = True

    @property
    def roles(self) -> dict[str, bool]:
        return {field.name: getattr(self, field.name) for field in Roles._meta.fields}


class UserManager(BaseUserManager["User"]):
    def create_superuser(self, username: str, password: str | None = None, **fields: Any) -> User:
        """For `createsuperuser`: a person with every role. No account stands above the rules."""
        from core import accounts

        user = User(username=username, is_annotator=True, is_admin=True, is_engineer=True, **fields)
        user.set_password(password)
        return accounts.save_person(None, user, Language.objects.all())


class User(AbstractBaseUser, Roles):
    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("full name"), max_length=150, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    is_active = models.BooleanField(
        _("active"), default=True, help_text=_("People are deactivated, never deleted.")
    )
    languages = models.ManyToManyField(Language, verbose_name=_("reads"), blank=True, related_name="readers")
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        ordering = ["username"]
        verbose_name = _("person")
        verbose_name_plural = _("people")

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_staff(self) -> bool:
        return self.is_active and self.is_admin

    def has_perm(self, perm: str, obj: object = None) -> bool:
        return self.is_staff

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_staff


class ApiToken(models.Model):
    """Only a token's SHA-256 is kept."""

    user = models.ForeignKey(User, models.PROTECT, verbose_name=_("person"), related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    name = models.CharField(_("name"), max_length=MAX_TOKEN_NAME, blank=True)
    can_write = models.BooleanField(_("may make changes"), default=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    # Null on tokens from before there was an expiry, which keep working.
    expires_at = models.DateTimeField(_("expires"), null=True, editable=False)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")

    def __str__(self) -> str:
        return f"{self.user.username} #{self.pk}"

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

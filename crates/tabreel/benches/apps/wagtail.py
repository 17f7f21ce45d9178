"""A Wagtail site with a register of boats and pages for notices, made in the current folder.

Its arguments are a port and a password.
"""

import sys

import django
from django.conf import settings
from django.core.management import call_command

port, password = sys.argv[1:]
APPS = [f"wagtail.{app}" for app in ("users", "snippets", "documents", "images", "search", "admin")]
APPS += ["wagtail", "taggit"]
APPS += [f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages", "staticfiles")]


class NoMigrations(dict):
    """Making the tables from the models takes a fraction of the time."""

    def __contains__(self, app):
        return True

    def __missing__(self, app):
        return None


settings.configure(
    DEBUG=True,
    SECRET_KEY=password,
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    INSTALLED_APPS=APPS,
    MIGRATION_MODULES=NoMigrations(),
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "site.db"}},
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                ]
            },
        }
    ],
    LANGUAGE_CODE="en",
    WAGTAIL_SITE_NAME="Harbour",
    WAGTAILADMIN_BASE_URL=f"http://127.0.0.1:{port}",
    WAGTAIL_ENABLE_UPDATE_CHECK=False,
    WAGTAIL_GRAVATAR_PROVIDER_URL=None,
    WAGTAILSEARCH_BACKENDS={"default": {"BACKEND": "wagtail.search.backends.database.fallback"}},
)
django.setup()

from django.contrib.auth.models import User
from django.db import models
from django.urls import include, path
from wagtail.admin.ui.tables import BooleanColumn
from wagtail.fields import RichTextField
from wagtail.models import Collection, Locale, Page, Site
from wagtail.snippets.models import register_snippet
from wagtail.snippets.views.snippets import SnippetViewSet


class Boat(models.Model):
    name = models.CharField(max_length=40)
    port = models.CharField(max_length=40)
    tonnage = models.IntegerField()
    rig = models.CharField(max_length=10, choices=[(rig, rig) for rig in ["Sloop", "Ketch", "Yawl"]])
    insured = models.BooleanField()
    for_sale = models.BooleanField()
    log = models.TextField()
    history = RichTextField()

    class Meta:
        app_label = "wagtailsnippets"
        db_table = "boats"

    def __str__(self):
        return self.name


@register_snippet
class Boats(SnippetViewSet):
    model = Boat
    base_url_path = "boats"
    ordering = ("id",)
    list_display = ("name", "port", BooleanColumn("insured"))
    inspect_view_enabled = True


class Notice(Page):
    valid_until = models.DateField()
    body = RichTextField()

    content_panels = (*Page.content_panels, "valid_until", "body")
    preview_modes = ()

    class Meta:
        app_label = "wagtailsnippets"
        db_table = "notices"


urlpatterns = [path("admin/", include("wagtail.admin.urls")), path("", include("wagtail.urls"))]

call_command("migrate", run_syncdb=True, skip_checks=True)
Locale.objects.create(language_code="en")
home = Page.add_root(title="Root", slug="root").add_child(title="Harbour", slug="harbour")
Site.objects.create(hostname="127.0.0.1", port=port, root_page=home, is_default_site=True)
Collection.add_root(name="Root")
User.objects.create_superuser("marit", "", password)
Boat.objects.bulk_create(
    Boat(
        name=f"Fulmar {n}",
        port=["Bergen", "Hull", "Brest"][n % 3],
        tonnage=300 + n,
        rig="Ketch",
        insured=n % 2 == 1,
        for_sale=n % 5 == 0,
        log="\n".join(f"Day {day}: wind {day % 9}, all well." for day in range(1, 41)),
        history="".join(f"<p>She was refitted in {year}.</p>" for year in range(1990, 2020, 5)),
    )
    for n in range(1, 46)
)
call_command("runserver", f"127.0.0.1:{port}", use_reloader=False, skip_checks=True)

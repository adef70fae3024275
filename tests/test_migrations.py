from io import StringIO

from django.core.management import call_command


def test_every_change_to_a_model_has_its_migration(store):
    output = StringIO()
    call_command("makemigrations", "--dry-run", stdout=output)
    assert output.getvalue() == "No changes detected\n"

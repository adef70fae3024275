from annotation import integrity, verification
from core.models import AuditChain


def test_an_approved_set_freezes_into_a_bundle_that_verifies(team):
    laws = team.new_set()
    for slot in laws.slots.all():
        team.approve(slot)
    release = team.freeze(laws)
    manifest = verification.verify(bytes(release.files.get(name="bundle.zip").content))
    assert [sign_off["id"] for sign_off in manifest["sign_offs"]] == ["ru-01", "ky-01"]
    assert list(integrity.faults(AuditChain.objects.all())) == []

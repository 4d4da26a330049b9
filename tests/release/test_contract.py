from tests import contract


def test_every_released_command_use_case_and_blow_is_still_declared():
    assert not sorted(contract.pinned("declared") - contract.declared())

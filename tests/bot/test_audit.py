"""The display audit that runs at the end of a load test."""

from bot.runtime.load_monitor import LoadMonitor
from tools.load.audit import DisplayAuditor
from tools.load.simulated_table import ClientProfile, SimulatedTable


async def test_the_audit_detects_a_card_that_was_shown_as_text_but_not_stored(fake_discord, bot, tmp_path, monkeypatch):
    monkeypatch.setattr(LoadMonitor, "should_use_text_only", lambda self, panel: True)
    auditor, client_profile = (
        DisplayAuditor(),
        ClientProfile(tap_interval_seconds=0, timeout_seconds=30, speed="off", hand_count=1),
    )
    simulated_table = SimulatedTable(
        fake_discord, fake_discord.channel, [fake_discord.add_person("Ann")], "easy", client_profile, auditor
    )
    await simulated_table.play_match()
    findings = await auditor.audit_database(tmp_path / "hearts.db")
    assert simulated_table.metrics.text_only_turn_count == len(simulated_table.metrics.card_latencies)
    assert findings.shown_count >= 5 and findings.lost_count == 0

    auditor.tricks[simulated_table.match_id].add((1, ("3 of clubs",)))  # An impossible trick: the 2 of clubs must lead.
    assert (await auditor.audit_database(tmp_path / "hearts.db")).lost_count == 1

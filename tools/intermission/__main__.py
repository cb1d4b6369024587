"""Regenerate the images in render/intermission."""

from pathlib import Path

import render.intermission
from tools.intermission import curtain, dashboard, editor, inbox, plan, report, spreadsheet

OUTPUT_DIRECTORY = Path(render.intermission.__file__).parent
PAINTERS = {
    "spreadsheet": spreadsheet.draw_spreadsheet_image,
    "report": report.draw_office_report_image,
    "inbox": inbox.draw_email_inbox_image,
    "dashboard": dashboard.draw_dashboard_image,
    "plan": plan.draw_project_plan_image,
    "editor": editor.draw_code_editor_image,
    "curtain": curtain.draw_curtain_image,
}

for name, draw_image in PAINTERS.items():
    draw_image().save(OUTPUT_DIRECTORY / f"{name}.png", optimize=True)

"""The time zones that a server can select: a location for each set of offset and DST rules in use."""

from zoneinfo import ZoneInfo

_ZONE_NAMES_BY_REGION = {
    "Europe and Africa": """
        UTC Europe/London Europe/Dublin Europe/Lisbon Europe/Paris Europe/Berlin Europe/Athens Europe/Kyiv
        Europe/Chisinau Europe/Istanbul Europe/Moscow Atlantic/Cape_Verde Atlantic/Azores Atlantic/Reykjavik
        Africa/Accra Africa/Casablanca Africa/Lagos Africa/Cairo Africa/Johannesburg Africa/Nairobi
    """,
    "The Americas": """
        Pacific/Honolulu America/Adak America/Anchorage America/Los_Angeles America/Vancouver America/Phoenix
        America/Denver America/Mexico_City America/Chicago America/Bogota America/Havana America/New_York
        America/Toronto America/Puerto_Rico America/Caracas America/Halifax America/St_Johns America/Santiago
        America/Argentina/Buenos_Aires America/Sao_Paulo America/Miquelon America/Noronha America/Nuuk
    """,
    "Asia and the Middle East": """
        Asia/Beirut Asia/Gaza Asia/Jerusalem Asia/Riyadh Asia/Tehran Asia/Dubai Asia/Kabul Asia/Karachi Asia/Kolkata
        Asia/Kathmandu Asia/Dhaka Asia/Yangon Asia/Bangkok Asia/Jakarta Asia/Singapore Asia/Shanghai Asia/Manila
        Asia/Seoul Asia/Tokyo Asia/Vladivostok
    """,
    "Australia and the Pacific": """
        Australia/Perth Australia/Eucla Australia/Darwin Australia/Adelaide Australia/Brisbane Australia/Sydney
        Australia/Lord_Howe Pacific/Noumea Pacific/Norfolk Pacific/Fiji Pacific/Auckland Pacific/Chatham Pacific/Apia
        Pacific/Kiritimati Pacific/Pago_Pago Pacific/Tahiti Pacific/Marquesas Pacific/Gambier Pacific/Pitcairn
        Pacific/Easter
    """,
}
ZONES_BY_REGION = {region: names.split() for region, names in _ZONE_NAMES_BY_REGION.items()}
SELECTABLE_ZONES = frozenset(name for names in ZONES_BY_REGION.values() for name in names)


def format_timezone_name(zone: ZoneInfo) -> str:
    return zone.key.rpartition("/")[2].replace("_", " ")

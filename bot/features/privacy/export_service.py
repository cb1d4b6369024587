"""Send a person their data export, with rate and concurrency limits."""

from cachetools import TTLCache

from bot.delivery.errors import DeliveryError
from bot.features.privacy.export import generate_personal_data_files
from bot.interactions.pages import reload_page, show_page
from bot.interactions.request import InteractionRequest
from bot.services import Services
from bot.ui.content import MessageContent
from bot.ui.location import Screen
from data import attempts
from hearts.errors import Refusal
from hearts.record import PersonId

MAX_EXPORTS_PER_WINDOW, RATE_WINDOW_SECONDS = 3, 600  # Per person.
MAX_CONCURRENT_EXPORTS = 3  # Across all people.


class PersonalDataExportService:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._recent_export_counts = TTLCache[PersonId, int](10_000, RATE_WINDOW_SECONDS, services.clock.monotonic)
        self.exporting_people: set[PersonId] = set()

    async def send_export(self, request: InteractionRequest) -> None:
        person_id = request.person.id
        if self._recent_export_counts.get(person_id, 0) >= MAX_EXPORTS_PER_WINDOW:
            raise Refusal(
                f"You have had {MAX_EXPORTS_PER_WINDOW} exports just now. "
                f"You can have another in {RATE_WINDOW_SECONDS // 60} minutes."
            )
        if len(self.exporting_people) >= MAX_CONCURRENT_EXPORTS:
            raise Refusal("I'm busy with other people's exports. Try again in a minute.")
        async with self._services.get_long_job_lock(person_id):
            self._recent_export_counts[person_id] = self._recent_export_counts.get(person_id, 0) + 1
            self.exporting_people.add(person_id)
            try:
                await show_page(request, Screen.PRIVACY)  # The page now says that the export is in progress.
                for host in request.response.hosts:
                    host.refresh()
                await self._send_files(request)
            except DeliveryError:
                raise Refusal("Discord didn't take your export. Nothing is lost: try again in a moment.") from None
            finally:
                self.exporting_people.discard(person_id)
                await reload_page(request, Screen.PRIVACY)

    async def _send_files(self, request: InteractionRequest) -> None:
        services, person_id, text = self._services, request.person.id, "Here is your data."
        closed_days = await services.calendar.finalize_closed_days(
            await attempts.fetch_daily_attempt_dates(services.db, person_id)
        )
        person = await services.user_cache.fetch_person(person_id)
        async for export_file in generate_personal_data_files(
            services.db, services.workers, person, closed_days, request.now
        ):
            await services.sender.send_follow_up(request.interaction, MessageContent(text, attachment=export_file))
            text = "Here are more of your matches."

"""Rule book pages that depend little or not at all on the table's rules."""

from bot.features.rules.screens import cancellation
from bot.ui.content import ImageAttachment, join_lines
from hearts.cards import Card
from hearts.rules import Rules
from render.help_images import COURT_NAMES
from render.scenes import CourtCardsScene

GLOSSARY_TEXT = join_lines(
    "**Trick:** one card from each player.",
    "**Lead:** a trick's first card. It sets the suit.",
    "**Hand:** the cards you hold, or the playing of one deal.",
    "**Hold:** a hand with no pass.",
    "**Void:** out of a suit, and so free to discard when it is led.",
    "**Duck:** play under the winning card on purpose.",
    "**Guard:** a low spade that lets you keep the queen back.",
    "**Smoke her out:** lead spades until the queen has to fall.",
    "**Break hearts:** play the hand's first heart, after which they may be led.",
    "**Shoot the moon:** take every heart and the queen yourself.",
    "**Stopper:** a high card kept to spoil a moon.",
)

FAIR_PLAY_TEXT = join_lines(
    "- A match's deals are random. The daily deal is chosen, and the same for everyone.",
    "- The guided first hand is chosen too, and the computers' first five tricks are fixed.",
    "- A computer knows its own cards, its own pass, the cards played and the scores. That is all, even at Expert.",
    "- Computers aren't told who is human, so can't gang up on you.",
    "- A hint uses only what you see.",
    "- Only you see your hand. All the hands, and the deal's code, stay hidden until it has been played.",
    "- The daily deal and rated matches have no Hint or Undo.",
    "- Among friends, keep your cards to yourself, in voice too.",
)

COURT_CARDS_TEXT = join_lines(
    "The court cards are a troupe of twelve. The Q♠ is their **Villain**, and the French call her Pallas. "
    "The J♥ is their **Herald**, whose trumpet opens each hand.",
    "-# My settings has plain faces too.",
)
COURT_CARDS_IMAGE = ImageAttachment(
    CourtCardsScene(),
    "The Company: " + "; ".join(f"the {role}, {Card.parse(code).name}" for code, role in COURT_NAMES.items()) + ".",
    "company",
)

HISTORY_TEXT = join_lines(
    "**About 1750:** the ancestor of Hearts is Reversis, a European game in which the aim was to lose tricks.",
    "**By the 1880s:** Hearts itself was played in the United States. Only hearts counted, a point each.",
    "**1909:** the queen of spades was added, at 13 points: as much as all the hearts together.",
    "Passing cards, shooting the moon and the jack of diamonds have also joined the game along the way, "
    "and tables still differ over the details.",
)


def format_strategy_overview(rules: Rules) -> str:
    if rules.deck_count > 1:
        return cancellation.STRATEGY_TEXT
    return join_lines(
        "**Pass** the Q♠ unless four lower spades guard her, and then your high hearts." if rules.has_pass else "",
        "**Keep** the J♦, and the high diamonds that can win it." if rules.jack else "",
        "**Follow** with the highest card that still loses.",
        "**Lead** low spades while you hold none above the jack.",
        "**Count** the hearts, and watch for the queen.",
        "**Stop a moon** by taking one ♥ on purpose.",
        "**Shoot** only with a long, strong suit and most of the high hearts.",
        "**Spare your partner**, whose points are yours too."
        if rules.has_partners
        else "**Near the end**, put someone over the target only if that leaves you lowest.",
    )

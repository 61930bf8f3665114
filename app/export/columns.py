"""Every exported column, declared once. The files and the codebook both come from here."""

from app.study.endings import Ending
from simulation.games.catalogue import ALL_RULES
from simulation.games.contract import Column

GAME_ID = Column("game_id", "text", "", "Identifies a game in every file")
TICK = Column("tick", "integer", "ticks", "From 1, at 30 a second of play")
_PLAYER_ID = Column("player_id", "text", "", "Identifies a player in every file")
_SESSION = Column("session", "integer", "", "From 1")
_ENDINGS = ", ".join(Ending)
_PLAYER = (
    _PLAYER_ID,
    Column("player_kind", "text", "", "human, model (simulated) or bot (test data)"),
    Column("condition", "text", "", "Empty in a study without conditions"),
)

PARTICIPANTS = (
    *_PLAYER,
    Column("study_version", "integer", "", "The version of the study that the player was given"),
    Column(
        "enrolled_at",
        "text",
        "UTC",
        "When the player arrived, or was invited. sessions.csv has when they began",
    ),
    Column("games_finished", "integer", "count", "Games played to the end"),
    Column("total_points", "integer", "points", "Sum over finished games"),
    Column("ending", "text", "", f"How the study ended for them, if it has: {_ENDINGS}"),
    Column("is_test", "boolean", "", "A bot or a preview. Exported only on request"),
    Column(
        "learning_slope",
        "number",
        "points/game",
        "Points regressed on game number, over the first session's games of the first kind",
    ),
    Column("learning_p", "number", "", "Two-tailed p of that slope"),
    Column(
        "fails_learning_rule",
        "boolean",
        "",
        "Experiment 1's exclusion: the slope is not positive with p < .1. Needs three games."
        " Neither rule is applied to episodes or practice",
    ),
    Column(
        "fails_score_rule",
        "boolean",
        "",
        "Experiment 2's exclusion: under 25 points a game, over all finished games",
    ),
    Column("excluded", "boolean", "", "Whether the experimenter has excluded them"),
    Column("exclusion_reason", "text", "", "The experimenter's reason"),
    Column(
        "erasure",
        "text",
        "",
        "requested or done. Either way, this row has only the condition and the ending, and no"
        " other file has any of their data",
    ),
    Column("device_accepted", "boolean", "", "Whether the last device check passed"),
    Column("keyboard", "boolean", "", "Device check: every key of the game was pressed"),
    Column("window_width_px", "number", "px", "Device check: width of the window"),
    Column("window_height_px", "number", "px", "Device check: height of the window"),
    Column("frame_rate_hz", "number", "Hz", "Device check: frames drawn a second"),
    Column("clock_step_ms", "number", "ms", "Device check: resolution of the browser's clock"),
    Column("round_trip_ms", "number", "ms", "Device check: median round trip to the server"),
    Column("strategy", "text", "", "Model: its strategy for thrusting"),
    Column("alpha", "number", "", "Model: its utility learning rate"),
    Column("temperature", "number", "", "Model: its Controller's initial temperature"),
    Column("compiling", "boolean", "", "Model: whether production compilation was on"),
)

MEASURES = tuple({c.name: c for rules in ALL_RULES for c in rules.measures}.values())

SLIDING = tuple({s.column.name: s.column for rules in ALL_RULES for s in rules.sliding}.values())

QUALITY = (
    Column("round_trip_median_ms", "number", "ms", "Median round trip during play"),
    Column("round_trip_p95_ms", "number", "ms", "95th percentile of the round trip"),
    Column("frame_rate_hz", "number", "Hz", "Frames that the browser drew a second"),
    Column("longest_frame_ms", "number", "ms", "Longest wait between two drawn frames"),
    Column(
        "late_edges",
        "integer",
        "count",
        "Edges that arrived after their tick was streamed. They count at their own tick",
    ),
    Column("moved_edges", "integer", "count", "Edges flagged as moved in keys.csv"),
    Column("voluntary_pauses", "integer", "count", "Pauses that the player caused"),
    Column("involuntary_pauses", "integer", "count", "Pauses by network, computer or server"),
    Column("paused_s", "number", "s", "Total length of the pauses after which play resumed"),
    Column("server_overruns", "integer", "count", "Frames that the server was too late to send"),
)

GAMES = (
    GAME_ID,
    *_PLAYER,
    _SESSION,
    Column("game_number", "integer", "", "The player's nth game, from 1, across blocks"),
    Column("practice", "boolean", "", "Whether the study marks its block as practice"),
    Column("game", "text", "", "Which game"),
    Column("status", "text", "", "finished or unfinished. Only finished games have measures"),
    *MEASURES,
    *SLIDING,
    *QUALITY,
    Column("ticks", "integer", "ticks", "Ticks played and stored"),
    Column("started_at", "text", "UTC", "When the first countdown ended"),
    Column("finished_at", "text", "UTC", "When the finish was stored"),
    Column("rules_version", "integer", "", "Version of the game's rules"),
    Column("seed", "integer", "", "Seed of the game's random numbers"),
    Column("parameters", "text", "", "Every parameter of the game, as JSON"),
    Column("digest", "text", "", "Hash of the final state and events, which a replay must match"),
)

KEYS = (
    GAME_ID,
    TICK,
    Column("key", "text", "", "The game's name for the key or axis"),
    Column("action", "text", "", "down or up; for an axis, the whole number that it was set to"),
    Column(
        "browser_ms",
        "number",
        "ms",
        "When the key moved, by the browser's clock, from the start of the game without its pauses",
    ),
    Column("arrival_ms", "number", "ms", "When the server got the edge, on the same scale"),
    Column(
        "flag",
        "text",
        "",
        "moved: the edge's own tick was closed, or play had not begun, so it took the next open"
        " tick. forced: a pause released the key",
    ),
)

_EVENT_MEANINGS = {name: meaning for rules in ALL_RULES for name, meaning in rules.events.items()}

EVENTS = (
    GAME_ID,
    TICK,
    Column("event", "text", "", " ".join(f"{n}: {m}." for n, m in _EVENT_MEANINGS.items())),
    Column("value", "number", "", "Depends on the event"),
)

PAUSES = (
    GAME_ID,
    Column("after_tick", "integer", "ticks", "The last tick before the pause"),
    Column(
        "cause",
        "text",
        "",
        "Voluntary: requested, hidden, blur, reload. Involuntary: network (also a server crash),"
        " frozen (the browser stalled), shutdown, storage, fault",
    ),
    Column("duration_s", "number", "s", "Until play resumed; empty if it has not"),
)

_TRACES = [rules.trace for rules in ALL_RULES if rules.trace]

CYCLES = (GAME_ID, TICK, *{c.name: c for trace in _TRACES for c in trace.columns}.values())

SESSIONS = (
    _PLAYER_ID,
    _SESSION,
    Column("started_at", "text", "UTC", "When its first page was opened"),
    Column("ended_at", "text", "UTC", "Empty while it is under way"),
    Column("ending", "text", "", _ENDINGS),
    Column("earned_cents", "integer", "cents", "All pay for it, in the study's currency"),
)

_PAGE = (
    _PLAYER_ID,
    _SESSION,
    Column("step", "integer", "", "Among their steps, from 1; empty for consent and device"),
    Column("page_kind", "text", "", "consent, device, page, quiz, break or survey"),
    Column("try_number", "integer", "", "From 1; a quiz may be taken again"),
)

PAGES = (
    *_PAGE,
    Column("shown_at", "text", "UTC", "When the page was first shown"),
    Column("duration_s", "number", "s", "Until it was sent"),
    Column("hidden_s", "number", "s", "How long its tab was out of sight, as the browser reports"),
)

ANSWERS = (
    *_PAGE,
    Column("question", "text", "", "The question's name in the study file"),
    Column("answer", "text", "", "Empty if skipped. Each of several choices has a row"),
    Column("number", "number", "", "The answer to a question of type number"),
    Column("correct", "boolean", "", "In a quiz"),
)

# Typed by a participant or an experimenter.
FREE_TEXT = frozenset(("answer", "exclusion_reason"))

LINKING = (
    _PLAYER_ID,
    Column("recruiter_id", "text", "", "Who they are to the recruiter, or their link's label"),
    _SESSION,
    Column("submission_id", "text", "", "A submission or assignment that brought them"),
    Column("recruiter_study_id", "text", "", "The recruiter's ID for that session's study"),
)

TABLES = {
    "participants": PARTICIPANTS,
    "sessions": SESSIONS,
    "pages": PAGES,
    "answers": ANSWERS,
    "games": GAMES,
    "keys": KEYS,
    "events": EVENTS,
    "pauses": PAUSES,
    "cycles": CYCLES,
}

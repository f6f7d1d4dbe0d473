"""What the schemas do not say about C++: which header holds a type, and how a few types differ there."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Header:
    """A generated header. A type goes into the header that names it, or else the one that names its schema file."""

    path: str
    includes: str
    files: str = ""
    names: str = ""
    summary: str = ""
    comparable: bool = True  # Whether its structs have operator==.
    shared_lists: bool = False  # Whether its lists are SharedList, which makes copies cheap.


@dataclass(frozen=True)
class Layer:
    """Headers whose field lists share one file."""

    descriptions: str
    includes: str
    headers: tuple[Header, ...]
    namespace: str = "tumble"


MESSAGE = "protocol/message/"

LAYERS = (
    Layer(
        f"{MESSAGE}descriptions.hpp",
        f"{MESSAGE}command.hpp {MESSAGE}event.hpp {MESSAGE}reflect.hpp {MESSAGE}scene_parts.hpp "
        f"{MESSAGE}world_settings.hpp",
        (
            Header(f"{MESSAGE}shape.hpp", f"{MESSAGE}basics.hpp {MESSAGE}shared_list.hpp", "shape", shared_lists=True),
            Header(f"{MESSAGE}vehicle.hpp", f"{MESSAGE}basics.hpp", "vehicle"),
            Header(f"{MESSAGE}body.hpp", f"{MESSAGE}body_state.hpp {MESSAGE}shape.hpp {MESSAGE}vehicle.hpp", "body"),
            Header(f"{MESSAGE}joint.hpp", f"{MESSAGE}basics.hpp", "joint"),
            Header(f"{MESSAGE}field.hpp", f"{MESSAGE}basics.hpp", "field"),
            Header(f"{MESSAGE}query.hpp", f"{MESSAGE}body.hpp {MESSAGE}joint.hpp", "query"),
            Header(
                f"{MESSAGE}command_messages.hpp",
                f"{MESSAGE}body.hpp {MESSAGE}field.hpp {MESSAGE}joint.hpp {MESSAGE}query.hpp",
                "command",
            ),
            Header(f"{MESSAGE}scene_parts.hpp", f"{MESSAGE}body.hpp {MESSAGE}joint.hpp", "scene"),
            Header(f"{MESSAGE}event.hpp", f"{MESSAGE}basics.hpp", "event"),
            Header(f"{MESSAGE}world_settings.hpp", f"{MESSAGE}basics.hpp", "world_settings"),
            Header(f"{MESSAGE}value_messages.hpp", "", names="KeyValue Custom"),
        ),
    ),
    Layer(
        "protocol/session/descriptions.hpp",
        f"{MESSAGE}descriptions.hpp protocol/session/messages.hpp",
        (
            Header(
                f"{MESSAGE}session_messages.hpp",
                f"{MESSAGE}event.hpp {MESSAGE}plain_state.hpp {MESSAGE}world_settings.hpp",
                names="Role CloseReason Goodbye TickSpan Permissions WorldInfo WorldStatus WorldList View EventFilter "
                "JoinWorld InputReport Statistics ClientInfo ClientList WorldAction ControlWorld Placement FileInfo "
                "DebugLine DebugLines",
                summary="What a game asks of a server and is told, besides commands.",
                comparable=False,
            ),
            Header(
                "protocol/session/messages.hpp",
                f"{MESSAGE}command.hpp {MESSAGE}session.hpp protocol/session/shape_id.hpp protocol/session/version.hpp",
                "admin prediction session snapshot",
                "Command",
                summary="The messages that only the two ends of a connection see. They are not public.",
                comparable=False,
            ),
        ),
    ),
    Layer(
        "server/storage/descriptions.hpp",
        "protocol/session/descriptions.hpp server/storage/stored.hpp",
        (
            Header(
                "server/storage/stored.hpp",
                "protocol/session/messages.hpp server/world/archive.hpp",
                "storage",
                summary="The contents of checkpoints and recordings.",
                comparable=False,
            ),
        ),
        namespace="tumble::server",
    ),
)

# The C++ name of a type, or of "Table.field", where it is not the schema's.
NAMES = {
    "Fixed": "FixedJoint",
    "Ball": "BallJoint",
    "Hinge": "HingeJoint",
    "Slider": "SliderJoint",
    "Distance": "DistanceJoint",
    "Generic": "GenericJoint",
    "ForceField": "Field",
    "Action": "Command",
    "Command": "RunCommand",
    "Regular": "ReturningPlayer",
    "Deed": "RecordedRequest",
    "Deed.action": "command",
    "DeedKind": "RecordedRequest::Kind",
    "TickRecord.deeds": "requests",
}

# Declared by hand. The structs have named or grouped members. The rest belong to layers below storage, and their
# generated field lists assert the type of each member.
HAND_WRITTEN = {"Vec3", "Quat", "PlainState", "Regular", "Deed", "DeedKind", "TickRecord", "UsedToken", "Ledger"}

# Structs that have operator== although the others in their header do not.
ALSO_COMPARABLE = {"FileInfo", "Freedom", "JointEnd", "Placement", "StoredJoint", "View"}

MEMBER_FUNCTIONS = {
    "CommandResult": "[[nodiscard]] bool ok() const { return error.empty(); }",
    "EventFilter": """\
/// The bit of `kinds` that lets this kind through.
static constexpr std::uint32_t bit_of(EventKind kind) { return 1U << static_cast<int>(kind); }""",
    "Changes": """\
[[nodiscard]] bool alters_roster() const { return !spawned.empty() || !despawned.empty() || !left.empty(); }
[[nodiscard]] bool empty() const;
/// Empties every list, and keeps the lists' memory.
void clear();""",
}

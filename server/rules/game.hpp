#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/input.hpp"
#include "protocol/message/memory.hpp"
#include "protocol/message/scene_parts.hpp"
#include "protocol/message/session.hpp"
#include "protocol/message/world_reader.hpp"

namespace tumble::server {

/// A client in a world, or a bot that its rules have added.
struct PlayerInfo {
    PlayerId id = PlayerId::Server;
    std::string name;  ///< From the client's token or hello. It is printable, and need not be unique.
    Role role = Role::Player;
    std::string account;                        ///< The client id in its token, in decimal. Empty without a token.
    std::map<std::string, std::string> claims;  ///< From its token.
    /// At first, the team that it was moved here with, or else its claim "team". Empty if it has none.
    std::string team;
    bool bot = false;
    bool operator==(const PlayerInfo&) const = default;
};

using Players = std::map<PlayerId, PlayerInfo>;

/// A world for rules to start.
struct NewWorld {
    std::string name;  ///< If it is empty, it is the calling world's name with a new number after it.
    /// From the server's folder of scenes or the gallery. If it is empty, it is the calling world's scene.
    std::string scene;
    /// A JSON object. If it is empty, the named scene's own are used, or with no `scene` the calling world's.
    std::string params;
    std::optional<std::uint64_t> seed;
    bool if_missing = false;  ///< A world that already has the name is left as it is, and that is no error.
};

/// A player for rules to add.
struct NewBot {
    std::string name = "bot";
    std::string team;
};

struct FinishOptions {
    bool again = false;  ///< Another match follows in the same world, so finishing does not lead to its deletion.
};

/// A world as its rules see it. A returned pointer is valid until the next command, or the end of the rules' call.
class Game : public WorldReader {
public:
    // WorldReader describes these. They are repeated so that `&Game::tick` is a pointer to a member of Game.
    [[nodiscard]] Tick tick() const override = 0;
    [[nodiscard]] const WorldSettings& settings() const override = 0;
    [[nodiscard]] const Values& values() const override = 0;
    [[nodiscard]] std::vector<BodyId> bodies() const override = 0;
    [[nodiscard]] std::size_t body_count() const override = 0;
    [[nodiscard]] const BodyInfo* find(const BodyRef& body) const override = 0;
    [[nodiscard]] std::optional<BodyState> state(const BodyRef& body) const override = 0;

    [[nodiscard]] virtual const Players& players() const = 0;

    /// Null if there is no such joint.
    [[nodiscard]] virtual const JointInfo* find_joint(const JointRef& joint) const = 0;
    /// What the body's control function remembers. Empty if there is no such body. SetMemory changes it.
    [[nodiscard]] virtual const Memory& memory(const BodyRef& body) const = 0;
    /// Like find(), but also finds a body that is named in the last step's events and has since been removed.
    [[nodiscard]] virtual const BodyInfo* recall(BodyId body) const = 0;

    /// Runs a command or a query at once. No policy applies.
    CommandResult apply(const Command& command) { return apply(command, PlayerId::Server); }
    /// Runs a command on behalf of a player, who owns what it makes and must own what it edits.
    virtual CommandResult apply(const Command& command, PlayerId issuer) = 0;

    /// A message is reliable and ordered. It arrives after this tick's spawns, labels and values.
    virtual Result<void> send(PlayerId player, Custom message) = 0;
    virtual Result<void> broadcast(Custom message) = 0;

    [[nodiscard]] virtual const std::string& name() const = 0;
    /// The JSON object that the world was started with, or empty.
    [[nodiscard]] virtual const std::string& params() const = 0;
    /// For the rules' random numbers. It is below 2^53, and 0 in an offline run that was given none.
    [[nodiscard]] virtual std::uint64_t seed() const = 0;
    [[nodiscard]] virtual const std::vector<Marker>& markers() const = 0;

    // These three take effect in order once the tick is over. What fails then is logged.
    /// Returns the world's name.
    virtual Result<std::string> create_world(NewWorld world) = 0;
    /// The player stays until that world is ready, and may then join it whatever its token says.
    virtual Result<void> move_player(PlayerId player, std::string world, std::string team) = 0;
    /// A bot leaves sooner: when the rules' present call has returned.
    virtual Result<void> kick(PlayerId player, std::string reason) = 0;

    /// Adds a player with no connection. It is among players() at once, and joins when the rules' present call has
    /// returned.
    virtual Result<PlayerInfo> add_bot(NewBot bot) = 0;
    /// Gives a bot's input as a client would: `pressed` and `jump` act once, and the rest until it is set again.
    /// Without a `body`, it drives the bot's character or vehicle.
    Result<void> set_input(PlayerId bot, const Input& input) { return set_input(bot, input, BodyId::None); }
    virtual Result<void> set_input(PlayerId bot, const Input& input, BodyId body) = 0;

    /// Gives the world its result, which is JSON, in place of any earlier one. The world goes on. Unless it will play
    /// `again`, it is deleted when it has been empty for a while, even if it was created as `lasting`.
    virtual Result<void> finish(std::string result, const FinishOptions& options) = 0;
    Result<void> finish(std::string result) { return finish(std::move(result), FinishOptions{}); }

    /// A body's `visible_to` can name the team.
    virtual Result<void> set_team(PlayerId player, std::string team) = 0;
    /// Needs a world with `fixed_views`.
    virtual Result<void> set_view(PlayerId player, const View& view) = 0;

    /// Draws for admins. Lines over the limit of a tick are dropped.
    virtual void draw(const DebugLine& line) = 0;

    /// Writes to the server's log. Lines over the rate limit are dropped and counted.
    virtual void log(std::string_view line) = 0;

private:
    // Only the server implements it, so that any release can add functions.
    template <class Interface>
    friend class SimulationReader;
    Game() = default;
    ~Game() = default;
};

}  // namespace tumble::server

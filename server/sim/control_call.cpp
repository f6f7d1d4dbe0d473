#include "server/sim/control_call.hpp"

#include "protocol/message/text.hpp"
#include "server/sim/crowding.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server {
namespace {

constexpr std::size_t max_events_per_call = 8;
constexpr std::size_t max_log_lines_per_tick = 16;

template <class T>
concept Movement = std::is_same_v<T, Force> || std::is_same_v<T, Torque> || std::is_same_v<T, Impulse> ||
                   std::is_same_v<T, Set> || std::is_same_v<T, Move> || std::is_same_v<T, Drive>;

}  // namespace

ControlCall::ControlCall(Simulation& sim, const PlayerInput& input, std::vector<ControlLogLine>& log)
    : sim_(sim), input_(input), log_(log), grounded_(sim.state(input.body).grounded) {}

Result<void> ControlCall::run(const Control& control) {
    Memory memory = sim_.memory(input_.body);
    Result<void> done = control(*this, input_, memory);
    if (done) done = sim_.store_memory(input_.body, memory);
    if (!done) return done;
    if (jumps_ && grounded_) sim_.emit(input_.body, jump_event, {});
    for (auto& [name, data] : events_) sim_.emit(input_.body, std::move(name), std::move(data));
    return {};
}

Check ControlCall::check_target(const Command& command) const {
    return std::visit(
        [&]<class Action>(const Action& action) -> Check {
            if constexpr (Movement<Action>) {
                const BodyInfo* body = sim_.find(action.body);
                if (body == nullptr || body->id != input_.body) return Fault{"must be the driven body", "body"};
            } else if constexpr (std::is_same_v<Action, SetMotor>) {
                const JointInfo* joint = sim_.find_joint(action.joint);
                if (joint == nullptr || (joint->a != input_.body && joint->b != input_.body))
                    return Fault{"must be one of the driven body's joints", "joint"};
            } else if constexpr (!ReadOnlyCommand<Action>) {
                return Fault{"is for the rules; a control function can only move its own body"};
            }
            return {};
        },
        command);
}

CommandResult ControlCall::apply(const Command& command) {
    Check fault = check_target(command);
    if (const auto* set = std::get_if<Set>(&command); !fault && set != nullptr) {
        const bool unhides = std::ranges::count(set->remove, RemovableKey::VisibleTo) > 0;
        if (set->owner || set->visible_to || unhides)
            fault = Fault{"only the rules may change who owns or sees a body"};
    }
    if (!fault) fault = check_crowding(command, sim_);
    if (fault) return {sim_.tick(), fault->message()};
    CommandResult result = sim_.apply(command, PlayerId::Server);
    if (const auto* move = std::get_if<Move>(&command); move != nullptr && result.ok()) jumps_ = move->jump > 0;
    return result;
}

Result<void> ControlCall::emit(std::string name, std::string data) {
    if (const Check fault = check_control_event(name, data)) return fail(fault->message());
    if (events_.size() == max_events_per_call)
        return fail("over the limit of " + std::to_string(max_events_per_call) + " events in a call");
    events_.emplace_back(std::move(name), std::move(data));
    return {};
}

void ControlCall::log(std::string_view line) {
    if (log_.size() < max_log_lines_per_tick) log_.push_back({false, std::string(line)});
}

}  // namespace tumble::server

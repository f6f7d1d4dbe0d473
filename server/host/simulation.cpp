#include "tumble/host/simulation.hpp"

#include <unordered_map>

#include "tumble/room/texts.hpp"

namespace tumble::server {
namespace {

/// Carries out one tick's orders.
class Clerk {
public:
    Clerk(Simulation& simulation, const Environment& environment)
        : simulation_(simulation), environment_(environment) {}

    void carry_out(const Order& order) {
        Outcome outcome{order.player, order.request, {.tick = room_.tick()}};
        const Result<void> done = std::visit([&](const auto& deed) { return run(deed, order, outcome); }, order.deed);
        if (!done) outcome.result.error = done.error().message;
        if (order.is_request()) simulation_.outcomes.push_back(std::move(outcome));
    }

private:
    Result<void> run(const PlayerInfo& member, const Order& /*order*/, Outcome& /*outcome*/) {
        if (umpire_ != nullptr) umpire_->join(member);
        return {};
    }

    Result<void> run(Order::Leave /*leave*/, const Order& order, Outcome& /*outcome*/) {
        if (umpire_ != nullptr) umpire_->leave(order.player);
        room_.remove_player(order.player);
        return {};
    }

    Result<void> run(Order::Reset /*reset*/, const Order& /*order*/, Outcome& /*outcome*/) {
        room_.reset();
        if (umpire_ != nullptr) umpire_->restart();
        return {};
    }

    Result<void> run(Order::Reload /*reload*/, const Order& /*order*/, Outcome& /*outcome*/) {
        return umpire_ != nullptr ? umpire_->reload() : fail("name: that world has no script");
    }

    Result<void> run(const Custom& message, const Order& order, Outcome& outcome) {
        if (umpire_ == nullptr) return fail("this world has no rules to take a message");
        if (const Check fault = check_message(order.rank, simulation_.policy)) return fail(fault->message());
        if (const Check fault = check_custom(message)) return fail(fault->message());
        return in_time(order, outcome, [&] { return umpire_->message(order.player, message); });
    }

    Result<void> run(const Command& command, const Order& order, Outcome& outcome) {
        const Check fault = check_command(command, order.player, order.rank, simulation_.policy, room_);
        if (fault) return fail(fault->message());
        if (umpire_ != nullptr) {
            Result<void> allowed = in_time(order, outcome, [&] { return umpire_->allow(order.player, command); });
            if (!allowed) return allowed;
        }
        const auto apply = [&] {
            outcome.result = room_.apply(command, order.player);
            return Result<void>{};
        };
        return answer_to(command) == Answer::None ? apply() : in_time(order, outcome, apply);
    }

    /// What a query or the rules cost depends on the world, so it is measured.
    template <class Work>
    Result<void> in_time(const Order& order, Outcome& outcome, const Work& work) {
        Duration& used = times_[order.player];
        if (order.rank != Rank::Admin && 1000 * to_seconds(used) > simulation_.query_milliseconds) {
            return fail("over the limit of time for one client's queries in a tick");
        }
        const Duration before = environment_.thread_time();
        Result<void> done = work();
        const Duration taken = environment_.thread_time() - before;
        outcome.query_time += taken;
        used += taken;
        return done;
    }

    Simulation& simulation_;
    const Environment& environment_;
    Room& room_ = *simulation_.room;
    Umpire* umpire_ = simulation_.umpire.get();
    std::unordered_map<PlayerId, Duration> times_;
};

}  // namespace

RoomLimits room_limits(const Limits& limits, PlayerId creator) {
    return {.max_bodies = limits.bodies_per_world,
            .creator = creator,
            .max_contacts = limits.contacts_per_world,
            .resettable = true,
            .history_seconds = limits.history_seconds};
}

void Simulation::tick(physics::Workers& workers, const Environment& environment) {
    stage_times.stages.clear();
    Time stage_start = environment.now();
    const auto end_stage = [&](std::string_view stage) {
        const Time before = std::exchange(stage_start, environment.now());
        stage_times.add(stage, stage_start - before);
    };

    outcomes.clear();
    if (umpire) {
        umpire->begin_tick();
        end_stage("rules");
    }
    Clerk clerk(*this, environment);
    for (const Order& order : orders) clerk.carry_out(order);
    orders.clear();
    if (tape) {
        tape->prepare_step(*room);
    } else {
        drivers.drive(*room, policy, umpire ? Drivers::Veto(std::bind_front(&Umpire::allow, umpire.get())) : nullptr);
    }
    end_stage("commands");
    if (umpire) {
        for (const Driver& driver : drivers.list) {
            if (driver.allowed) umpire->input(driver.given);
        }
        umpire->end_tick();
        outbox = umpire->take_outbox();
        end_stage("rules");
    }

    const StepReport report = room->step(workers, std::cref(end_stage));
    for (const CommandResult& refusal : report.refused) outcomes.push_back({.result = refusal});
    drivers.observe(*room, report);
    if (umpire) umpire->note(report.events);
    step.assign(*room, report);
    if (log) log->note_step(*room, !report.changed.empty());
    end_stage("copy");
}

}  // namespace tumble::server

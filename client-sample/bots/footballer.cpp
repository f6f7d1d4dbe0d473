#include "client-sample/bots/footballer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

namespace tumble::bots {
namespace {

/// A place or a direction on the pitch, as X and Z. The bot's own goal is at -X, whichever its team.
using PitchVector = std::complex<double>;

constexpr Duration thinking_time = std::chrono::milliseconds(80);
constexpr Duration jam_time = std::chrono::seconds(2);

// These match football.lua and its scene.
constexpr double run_speed = 5.9;
constexpr double kicking_range = 1.7;
constexpr double shooting_range = 17;
constexpr double goal_line = 18;
constexpr double half_width = 11;
constexpr std::uint32_t kick_button = 1;

/// Where a player stands while the ball is on the centre spot, and the fraction of the ball's offset that it follows.
struct FormationSlot {
    PitchVector spot;
    double follow = 0;
};
constexpr std::array<FormationSlot, 8> formation{{{{4, 2}, 0.55},
                                                  {{-2, -6}, 0.55},
                                                  {{-2, 6}, 0.55},
                                                  {{-15.5, 0}, 0.08},
                                                  {{-9, 1}, 0.35},
                                                  {{-9, -4}, 0.35},
                                                  {{6, -7}, 0.4},
                                                  {{6, 7}, 0.4}}};

PitchVector unit(PitchVector way) { return std::abs(way) > 0 ? way / std::abs(way) : PitchVector{}; }
double dot(PitchVector a, PitchVector b) { return (a * std::conj(b)).real(); }

/// Where to run: just behind the ball, or first beside it if the player is in front of it.
PitchVector approach(PitchVector me, PitchVector ball, PitchVector aim) {
    const PitchVector around = (me - ball) * std::conj(aim);
    const PitchVector spot =
        around.real() < -0.2 ? ball - 0.5 * aim : ball + aim * PitchVector(-1, std::copysign(1.2, around.imag()));
    const bool in_the_wall = std::abs(spot.real()) > goal_line - 0.5 || std::abs(spot.imag()) > half_width - 0.5;
    return in_the_wall ? ball : spot;
}

}  // namespace

void Footballer::play(Client& client, Time now) {
    if (now < next_thought_) return;
    next_thought_ = now + thinking_time;
    client.set_input(decide(client, now));
}

/// Players can jam each other, or hold the ball up in a corner. Then each tosses a coin for whether to step away.
bool Footballer::backs_off(Vec3 ball, Time now) {
    const bool moved = std::hypot(ball.x - ball_was_.x, ball.z - ball_was_.z) > 2;
    if (moved || now > since_ + jam_time) {
        if (!moved && std::bernoulli_distribution()(random_)) backing_off_until_ = now + jam_time / 2;
        ball_was_ = ball;
        since_ = now;
    }
    return now < backing_off_until_;
}

Input Footballer::decide(const Client& client, Time now) {
    std::vector<const ReplicaBody*> team = client.replica().bodies();
    std::erase_if(team, [](const ReplicaBody* body) { return !body->info.character; });
    const auto is_own = [&](const ReplicaBody* body) { return body->info.owner == client.player(); };
    const auto found = std::ranges::find_if(team, is_own);
    const ReplicaBody* ball_body = client.replica().find("ball");
    if (found == team.end() || ball_body == nullptr) return {};
    const ReplicaBody* own = *found;
    std::erase_if(team, [&](const ReplicaBody* body) { return body->info.tag != own->info.tag; });

    // Positions are extrapolated to when this input will reach the server.
    const double lead = to_seconds(client.round_trip() + thinking_time / 2);
    const double side = own->info.tag == "red" ? 1 : -1;
    const auto spot_of = [&](const ReplicaBody* body) {
        const BodyState state = body->state();
        return side * (PitchVector(state.position.x, state.position.z) +
                       lead * PitchVector(state.velocity.x, state.velocity.z));
    };
    const auto in_world = [&](PitchVector way) { return Vec3{side * way.real(), 0, side * way.imag()}; };
    const PitchVector me = spot_of(own);
    const PitchVector ball = spot_of(ball_body);
    const auto range_of = [&](const ReplicaBody* body) { return std::abs(ball - spot_of(body)); };

    const PitchVector aim = unit(PitchVector(goal_line + 1, 0) - ball);
    const FormationSlot& slot =
        formation[static_cast<std::size_t>(std::ranges::find(team, own) - team.begin()) % formation.size()];
    const bool chasing = !backs_off(ball_body->state().position, now) && std::ranges::min(team, {}, range_of) == own;
    const PitchVector way = (chasing ? approach(me, ball, aim) : slot.spot + slot.follow * ball) - me;
    Input input{.move = in_world(unit(way) * (chasing ? run_speed : std::min(run_speed, 2 * std::abs(way))))};

    const bool by_a_wall = std::abs(ball.real()) > goal_line - 1.5 || std::abs(ball.imag()) > half_width - 1.5;
    if (range_of(own) < kicking_range && (dot(ball - me, aim) > 0 || by_a_wall)) {
        // Near the goal it shoots inside a post. Further out it kicks to one side of whoever is in front.
        const double lateral = std::bernoulli_distribution()(random_) ? 1 : -1;
        const PitchVector shot = PitchVector(goal_line, 2.2 * lateral) - ball;
        input.aim = in_world(std::abs(shot) < shooting_range ? unit(shot) : aim * std::polar(1.0, 0.35 * lateral));
        input.pressed = kick_button;
    }
    return input;
}

}  // namespace tumble::bots

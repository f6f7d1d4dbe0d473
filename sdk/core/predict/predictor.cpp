#include "sdk/core/predict/predictor.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "sdk/core/live_replica.hpp"
#include "sdk/core/predict/timeline.hpp"
#include "server/sim/convert.hpp"

namespace tumble::predict {
namespace {

/// A body stays predicted for this long after a touch, since pushing is a string of taps.
constexpr double hold_seconds = 0.5;
/// The time that a body then takes to blend back to interpolation. It is long, so that the body never seems to reverse.
constexpr double fade_seconds = 1;

/// The furthest that prediction runs ahead of a report. The input log holds no more than this.
constexpr double longest_run_seconds = 2;

Quat turned_by(Quat turn, Quat rotation) { return from_physics(normalized(to_physics(turn) * to_physics(rotation))); }

}  // namespace

/// A body that is drawn from the prediction.
struct DrawnBody {
    BodyState predicted;
    BodyState offset;  ///< The visual error that is being smoothed away, from `predicted` to what is shown.
    double untouched_seconds = 0;
    std::optional<double> correction;
    Tick teleported = 0;  ///< The first tick after the last teleport that `predicted` includes.

    [[nodiscard]] BodyState smoothed() const {
        BodyState state = predicted;
        state.position = to_vector(to_place(state.position) + to_place(offset.position));
        state.rotation = turned_by(offset.rotation, state.rotation);
        return state;
    }

    /// Makes smoothed() give that pose.
    void keep_at(const BodyState& shown) {
        const Quat& q = predicted.rotation;
        offset.position = to_vector(to_place(shown.position) - to_place(predicted.position));
        offset.rotation = turned_by(shown.rotation, {-q.x, -q.y, -q.z, q.w});
    }
};

class Predictor::Core {
public:
    Core(const Client& client, const Options& options) : client_(client), options_(options) {}

    void update() {
        const double ticks = client_.input_tick() - std::exchange(tick_, client_.input_tick());
        const bool fresh = follow_report();
        if (!timeline_) return;
        if (!fresh) timeline_->advance();
        age(std::max(ticks, 0.0) / client_.replica().world().settings.tick_rate);
        if (fresh || BareClient::of(client_).input_log().report_tick > timeline_->reported()) reconcile();
        for (const BodyId body : timeline_->touched()) touch(body);
    }

    [[nodiscard]] BodyState state(const ReplicaBody& body) const {
        const auto found = drawn_.find(body.info.id);
        if (found == drawn_.end()) return body.state_at(client_.draw_tick());
        const DrawnBody& drawn = found->second;
        const double faded = (drawn.untouched_seconds - hold_seconds) / fade_seconds;
        const Tick teleported = last_teleport(body);
        // The two poses are not blended while a teleport may lie between them.
        if (faded <= 0 || !is_drawn(teleported)) return drawn.smoothed();
        const BodyState interpolated = body.state_at(client_.draw_tick());
        return teleported > drawn.teleported ? interpolated : blend(drawn.smoothed(), interpolated, faded);
    }

private:
    friend class Predictor;

    /// The first tick after the body's last teleport, or 0. The driven body's comes with the input report, which may be
    /// ahead of the replica.
    [[nodiscard]] Tick last_teleport(const ReplicaBody& body) const {
        const bool own = timeline_ && timeline_->own() == body.info.id;
        return std::max(LiveReplica::teleported(body), own ? BareClient::of(client_).input_log().teleported : 0);
    }

    [[nodiscard]] bool is_drawn(Tick teleported) const {
        return teleported == 0 || static_cast<double>(teleported) <= client_.draw_tick();
    }

    /// Returns whether the timeline has taken in a teleport of the body since the last call.
    bool take_teleport(BodyId id, DrawnBody& drawn) const {
        const ReplicaBody* body = client_.replica().find(id);
        const Tick teleported = body != nullptr ? last_teleport(*body) : 0;
        if (teleported <= drawn.teleported || teleported > timeline_->reported()) return false;
        drawn.teleported = teleported;
        // The fade starts again, or it could end while the snapshots' time still has the body at the old place.
        drawn.untouched_seconds = std::min(drawn.untouched_seconds, hold_seconds);
        return true;
    }

    /// Ends a timeline that the report has outdated, and returns whether it started one.
    bool follow_report() {
        const InputLog& log = BareClient::of(client_).input_log();
        const WorldSettings& settings = client_.replica().world().settings;
        const BodyId own = log.report && !log.report->states.empty() ? log.report->states.front().id : BodyId::None;
        const auto is_recent = [&](Tick tick) {
            return static_cast<double>(std::max({log.next, log.report_tick, tick}) - tick) <
                   longest_run_seconds * settings.tick_rate;
        };
        if (timeline_ && timeline_->join() == log.join && timeline_->own() == own && is_recent(timeline_->reported()) &&
            water_ == client_.replica().water()) {
            return false;
        }
        timeline_.reset();
        drawn_.clear();
        if (client_.replica().find(own) == nullptr || !is_recent(log.report_tick)) return false;
        water_ = client_.replica().water();
        const auto sim = server::Simulation::create({.world = settings, .fields = {water_.begin(), water_.end()}});
        if (sim) timeline_.emplace(client_, std::move(**sim), own);
        return timeline_.has_value();
    }

    void age(double seconds) {
        const double decay = options_.smoothing_seconds > 0 ? -std::expm1(-seconds / options_.smoothing_seconds) : 1;
        for (auto& [body, drawn] : drawn_) {
            drawn.offset = blend(drawn.offset, BodyState{}, decay);
            drawn.untouched_seconds += seconds;
            drawn.correction.reset();
            drawn.predicted = timeline_->state(body).value_or(drawn.predicted);
        }
        std::erase_if(drawn_, [&](const auto& entry) {
            return entry.second.untouched_seconds >= hold_seconds + fade_seconds || !timeline_->state(entry.first);
        });
    }

    void reconcile() {
        std::vector<BodyId> followed;
        followed.reserve(drawn_.size());
        for (const auto& [body, drawn] : drawn_) followed.push_back(body);
        timeline_->rewind(followed, options_.max_bodies);
        for (auto& [body, drawn] : drawn_) {
            const BodyState shown = drawn.smoothed(), before = drawn.predicted;
            drawn.predicted = timeline_->state(body).value_or(before);
            const double moved = length(to_place(drawn.predicted.position) - to_place(before.position));
            drawn.correction = moved;
            drawn.keep_at(shown);
            // An unforeseen impact moves the body for the whole time that the client is ahead, and is not a teleport.
            const double impact_speed = length(to_place(drawn.predicted.velocity) - to_place(before.velocity));
            const bool far = moved > options_.snap_distance + impact_speed * timeline_->lead_seconds();
            if (take_teleport(body, drawn) || far || options_.smoothing_seconds <= 0) drawn.offset = {};
        }
    }

    void touch(BodyId id) {
        const ReplicaBody* body = client_.replica().find(id);
        const std::optional<BodyState> predicted = timeline_->state(id);
        if (body == nullptr || !predicted) return;
        const BodyState shown = state(*body);
        const auto [entry, fresh] = drawn_.try_emplace(id);
        DrawnBody& drawn = entry->second;
        drawn.predicted = *predicted;
        drawn.untouched_seconds = 0;
        if (fresh) {
            const Tick teleported = last_teleport(*body);
            // The body is still drawn where it was before its teleport, and must not glide from there.
            if (!is_drawn(teleported)) return;
            drawn.teleported = teleported;
        }
        if (options_.smoothing_seconds > 0) drawn.keep_at(shown);
    }

    const Client& client_;
    Options options_;
    double tick_ = 0;
    std::optional<Timeline> timeline_;
    std::vector<Water> water_;  ///< As the timeline has it.
    std::map<BodyId, DrawnBody> drawn_;
};

Predictor::Predictor(const Client& client, const Options& options) : core_(std::make_unique<Core>(client, options)) {}
Predictor::~Predictor() = default;

void Predictor::update() { core_->update(); }
BodyState Predictor::state(const ReplicaBody& body) const { return core_->state(body); }
bool Predictor::predicts(BodyId body) const { return core_->drawn_.contains(body); }

BodyId Predictor::body() const {
    return core_->timeline_ && predicts(core_->timeline_->own()) ? core_->timeline_->own() : BodyId::None;
}

std::optional<double> Predictor::correction(BodyId body) const {
    const auto found = core_->drawn_.find(body);
    return found == core_->drawn_.end() ? std::nullopt : found->second.correction;
}

}  // namespace tumble::predict

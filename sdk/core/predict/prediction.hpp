#pragma once

#include <map>

#include "sdk/core/predict/event_matcher.hpp"
#include "sdk/core/predict/timeline.hpp"

namespace tumble::predict {

/// What a Predictor does, for a client of any kind: it keeps a timeline going, and chooses and smooths what is drawn.
/// predictor.hpp explains each function.
class Prediction {
public:
    Prediction(const Sources& sources, Options options) : sources_(sources), options_(std::move(options)) {}

    void set_radius(double radius) { options_.radius = radius; }

    void update();

    [[nodiscard]] BodyState state(const ReplicaBody& body) const;
    [[nodiscard]] std::optional<VehicleState> vehicle(const ReplicaBody& body) const;
    [[nodiscard]] bool predicts(BodyId body) const { return drawn_.contains(body); }
    /// Every body that it predicts(), in order of id.
    [[nodiscard]] std::vector<BodyId> bodies() const;
    [[nodiscard]] BodyId body() const;
    [[nodiscard]] std::optional<double> correction(BodyId body) const;
    [[nodiscard]] const Memory& memory() const;
    [[nodiscard]] std::span<const PredictedEvent> events() const { return events_.reported(); }
    [[nodiscard]] const std::string& problem() const;

private:
    /// A body that is drawn from the prediction.
    struct DrawnBody {
        BodyState predicted;
        BodyState offset;  ///< The visual error that is being smoothed away, from `predicted` to what is shown.
        double untouched_seconds = 0;
        std::optional<double> correction;
        Tick teleported = 0;  ///< The first tick after the last teleport that `predicted` includes.

        [[nodiscard]] BodyState smoothed() const;
        /// Makes smoothed() give that pose.
        void keep_at(const BodyState& shown);
    };

    /// Loads the world's caps and control function again, if they or the world have changed.
    void follow_terms();
    /// Replaces the timeline if the input report is of another body or far ahead of it. Returns whether one is new.
    bool follow_report();
    void run_timeline(double seconds);
    /// Smooths corrections away, and stops predicting the bodies that have long been untouched.
    void age(double seconds);
    void reconcile();
    /// Draws the body from the prediction, from now until it fades back to interpolation.
    void touch(BodyId id);

    /// The first tick after the body's last teleport, or 0. The driven body's comes with the input report, which may be
    /// ahead of the replica.
    [[nodiscard]] Tick last_teleport(const ReplicaBody& body) const;
    /// Whether the draw tick has passed that teleport.
    [[nodiscard]] bool is_drawn(Tick teleported) const;
    /// Returns whether the timeline has taken in a teleport of the body since the last call.
    bool take_teleport(BodyId id, DrawnBody& drawn) const;

    Sources sources_;
    Options options_;
    double tick_ = 0;
    RequestId join_ = 0;
    std::shared_ptr<const InputSettings> terms_;  ///< What `reading_` was made from.
    std::optional<InputReading> reading_;         ///< Empty while input cannot be predicted.
    std::string problem_;
    Surroundings surroundings_;  ///< It outlasts timelines, since preparing a level's shapes takes long.
    std::optional<Timeline> timeline_;
    std::map<BodyId, DrawnBody> drawn_;
    EventMatcher events_{sources_};
};

}  // namespace tumble::predict

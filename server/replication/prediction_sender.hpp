#pragma once

#include <map>

#include "server/replication/interest_set.hpp"
#include "server/replication/prediction_source.hpp"
#include "server/replication/send_queue.hpp"

namespace tumble::server {

/// Tells one predicting client what it needs, besides bodies and their states, to step the world as the server does.
class PredictionSender {
public:
    PredictionSender(const Frame& frame, const InterestSet& interest, SendQueue& out)
        : frame_(frame), interest_(interest), out_(out) {}

    /// Queues a PredictionUpdate, if anything is new. `driven` may be None.
    void send_update(const PredictionSource& source, BodyId driven, Time now);

    /// Adds exact states and other players' input to a report, until it has about `room` bytes. Only the states of the
    /// driven body and what it stands on may take it beyond that, up to `most`.
    void complete(DriverReport& report, const PredictionSource& source, BodyId driven, std::size_t room,
                  std::size_t most) const;

private:
    [[nodiscard]] bool sees(BodyId body) const { return frame_.contains(body) && interest_.sees(slot_of(body)); }
    [[nodiscard]] bool sees(const JointInfo& joint) const {
        return sees(joint.a) && (joint.b == BodyId::None || sees(joint.b));
    }

    /// Appends the bodies that are joined to those in the list, directly or not, and returns the joints.
    std::vector<JointId> follow_joints(const Simulation& sim, std::vector<BodyId>& bodies, std::size_t most) const;
    void add_fields(const PredictionSource& source, PredictionUpdate& update);
    void add_joints(const Simulation& sim, BodyId driven, PredictionUpdate& update);
    void add_planned(const Simulation& sim, PredictionUpdate& update);
    void add_forecasts(const PredictionSource& source, PredictionUpdate& update);

    const Frame& frame_;
    const InterestSet& interest_;
    SendQueue& out_;
    std::shared_ptr<const InputSettings> terms_;        ///< As the client has them.
    std::shared_ptr<const std::vector<Field>> fields_;  ///< What `sent_fields_` was chosen from.
    std::vector<AddField> sent_fields_;
    std::map<JointId, StoredJoint> sent_joints_;  ///< Without their present angles and lengths.
    std::size_t first_resent_ = 0;                ///< Lets changed joints take turns.
    Tick scene_start_ = 0;
    Tick planned_until_ = 0;
    std::map<BodyId, Tick> forecast_until_;
    Time next_review_;
};

}  // namespace tumble::server

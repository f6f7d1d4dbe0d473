#include "sdk/core/predict/predictor.hpp"

#include "sdk/core/bare_client.hpp"
#include "sdk/core/predict/prediction.hpp"

namespace tumble::predict {

Predictor::Predictor(const Client& client, const Options& options)
    : prediction_(std::make_unique<Prediction>(
          Sources{BareClient::of(client).updater(), BareClient::of(client).input_sender()}, options)) {}

Predictor::~Predictor() = default;

void Predictor::update() { prediction_->update(); }
BodyState Predictor::state(const ReplicaBody& body) const { return prediction_->state(body); }
std::optional<VehicleState> Predictor::vehicle(const ReplicaBody& body) const { return prediction_->vehicle(body); }
bool Predictor::predicts(BodyId body) const { return prediction_->predicts(body); }
BodyId Predictor::body() const { return prediction_->body(); }
std::optional<double> Predictor::correction(BodyId body) const { return prediction_->correction(body); }
const Memory& Predictor::memory() const { return prediction_->memory(); }
std::span<const PredictedEvent> Predictor::events() const { return prediction_->events(); }
const std::string& Predictor::problem() const { return prediction_->problem(); }

}  // namespace tumble::predict

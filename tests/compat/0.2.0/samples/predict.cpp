// Uses what is new in tumble::predict, over UDP. Usage: predict HOST:PORT

#include <cmath>
#include <set>

#include <tumble/predict.hpp>

#include "check.h"

using namespace tumble;
using predict::EventStatus;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc >= 2);
    Network network;
    const std::shared_ptr<Client> client = network.connect(argv[1]).value();
    client->join({.packed = true, .predict = true});
    predict::Predictor predictor(*client, {.radius = 35});

    // A late press is withdrawn, or comes unpredicted, so it dashes until a prediction is confirmed.
    std::set<std::uint64_t> pending;
    bool confirmed = false;
    const ReplicaBody* car = nullptr;
    while (!confirmed || car == nullptr || !predictor.predicts(car->info.id)) {
        CHECK(client->state() != Client::State::Closed);
        network.run_for(std::chrono::milliseconds(5));
        client->set_input({.pressed = pending.empty() ? 1U : 0U, .axes = {0.5, 0, 0, 0}});
        predictor.update();
        for (const predict::PredictedEvent& one : predictor.events()) {
            const auto* dash = std::get_if<ControlEvent>(&one.event);
            if (dash == nullptr || one.status == EventStatus::Unpredicted) continue;
            CHECK(dash->name == "dash" && dash->body == predictor.body());
            if (one.status == EventStatus::Predicted) CHECK(pending.insert(one.id).second);
            if (one.status == EventStatus::Confirmed) confirmed = true;
            if (one.status == EventStatus::Confirmed || one.status == EventStatus::Withdrawn)
                CHECK(pending.erase(one.id) == 1);
        }
        car = client->replica().find("car");
    }
    CHECK(predictor.problem().empty() && predictor.memory().at("lean").value == 0.5);
    CHECK(std::abs(predictor.vehicle(*car).value().wheels.at(0).travel - 300 * 10 / 30000.0) < 0.05);
    client->abort();
}

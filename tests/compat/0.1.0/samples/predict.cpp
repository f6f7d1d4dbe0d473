// Uses all of tumble::predict, over UDP. Usage: predict HOST:PORT

#include <tumble/predict.hpp>

#include "check.h"

using namespace tumble;

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): it fails the test
    CHECK(argc >= 2);
    Network network;
    const std::shared_ptr<Client> client = network.connect(argv[1]).value();
    client->join({.packed = true, .predict = true});
    predict::Predictor predictor(*client, {.smoothing_seconds = 0.1, .snap_distance = 2, .max_bodies = 16});

    const ReplicaBody* own = nullptr;
    while (own == nullptr || predictor.state(*own).position.z > -10.2) {
        CHECK(client->state() != Client::State::Closed);
        network.run_for(std::chrono::milliseconds(5));
        client->drive(BodyId::None);
        client->set_input({.move = {0, 0, -2}});
        predictor.update();
        own = client->replica().find(predictor.body());
    }
    CHECK(own->info.tag == "avatar" && predictor.predicts(own->info.id) &&
          predictor.correction(own->info.id).value_or(0) >= 0);
    CHECK(client->input_report().value().body == own->info.id && client->input_tick() > 0);
    client->abort();
}

// Chases the gallery's football for 20 s over a simulated bad link, and prints how well prediction did.
// Usage: dribble [HOST:PORT]

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <vector>

#include <tumble/predict.hpp>

using namespace std::chrono_literals;
using namespace tumble;

namespace {

Input run_toward(Vec3 from, Vec3 to) {
    const double heading = std::atan2(to.z - from.z, to.x - from.x);
    return {.move = {5 * std::cos(heading), 0, 5 * std::sin(heading)}};
}

void print_spread(const char* what, std::vector<double> values) {
    std::ranges::sort(values);
    std::cout << what << ": median " << values[values.size() / 2] << ", p99 " << values[values.size() * 99 / 100]
              << '\n';
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): running out of memory may end an example
    Network network;
    const auto connected =
        network.connect(argc > 1 ? argv[1] : "localhost:7777", {}, {.round_trip = 150ms, .loss = 0.05});
    if (!connected) {
        std::cerr << connected.error().message << '\n';
        return 2;
    }
    Client& client = **connected;
    client.join({.packed = true, .predict = true});
    client.set_input({});  // The server names the player's body once it gets input.
    predict::Predictor predictor(client);

    std::vector<double> corrections, times;
    for (int frame = 0; frame < 1200 && client.state() != Client::State::Closed; ++frame) {
        network.run_for(16ms);
        const ReplicaBody *me = client.replica().find(predictor.body()), *ball = client.replica().find("ball");
        if (me != nullptr && ball != nullptr) {
            client.set_input(run_toward(predictor.state(*me).position, predictor.state(*ball).position));
        }

        const auto start = std::chrono::steady_clock::now();
        predictor.update();
        times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
        // A game would now draw predictor.state(*body) for every body.
        if (const auto metres = predictor.correction(predictor.body())) corrections.push_back(1000 * *metres);
    }
    if (corrections.empty()) {
        const bool closed = client.state() == Client::State::Closed;
        std::cerr << (closed ? describe(client.goodbye()) : "the world gave this player no character") << '\n';
        return 1;
    }
    print_spread("correction, mm", corrections);
    print_spread("update, microseconds", times);
}

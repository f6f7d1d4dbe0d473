// Reads one scene a line, and prints "ok" or the loader's refusal of its form. A process for each would take too long.

#include <iostream>

#include "server/assets/scene_file.hpp"

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        const auto scene = tumble::server::parse_scene(line);
        std::cout << (scene ? "ok" : scene.error().message) << '\n';
    }
}

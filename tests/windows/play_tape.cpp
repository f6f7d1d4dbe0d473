// Usage: play_tape TAPE. Plays a tape that wasm_probe recorded, and prints each tick's hash.

#include <fstream>
#include <iostream>
#include <iterator>

#include "tests/web/probe/tape.hpp"

int main(int count, char** words) try {
    if (count != 2) throw std::runtime_error("usage: play_tape TAPE");
    std::ifstream stream(words[1], std::ios::binary);
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(stream), {});
    if (bytes.empty()) throw std::runtime_error(std::string("cannot read ") + words[1]);
    auto player = tumble::test::TapePlayer::open(bytes);
    if (!player) throw std::runtime_error(player.error().message);
    while (player->ticks_left() > 0) {
        const tumble::Result<std::uint64_t> hash = player->step();
        if (!hash) throw std::runtime_error(hash.error().message);
        std::cout << *hash << '\n';
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

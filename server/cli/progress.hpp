#pragma once

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>

#include <unistd.h>

namespace tumble::server {

/// A progress bar on standard error. On a terminal it is redrawn in place, and elsewhere it prints a line every 5 s.
class ProgressBar {
public:
    ProgressBar(std::uint64_t first, std::uint64_t last) : first_(first), last_(last) {}
    ~ProgressBar() {
        if (drawn_ && terminal_) std::cerr << "\r\033[K";
    }
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;

    void show(std::uint64_t tick) {
        const auto now = std::chrono::steady_clock::now();
        if (now - shown_ < std::chrono::milliseconds(terminal_ ? 100 : 5000) || last_ == first_) return;
        shown_ = now;
        drawn_ = true;
        constexpr std::uint64_t width = 40;
        const std::uint64_t percent = 100 * (tick - first_) / (last_ - first_), filled = percent * width / 100;
        std::cerr << (terminal_ ? "\r[" : "[") + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
                         std::to_string(percent) + "%, tick " + std::to_string(tick) + " of " + std::to_string(last_) +
                         (terminal_ ? "" : "\n");
    }

private:
    std::uint64_t first_, last_;
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    bool drawn_ = false;
    std::chrono::steady_clock::time_point shown_ = std::chrono::steady_clock::now();
};

}  // namespace tumble::server

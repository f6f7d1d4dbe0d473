#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/message/basics.hpp"
#include "sdk/io/text_decoder.hpp"

namespace tumble::console {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20;

/// Standard input and output, by lines and without waiting for input. Only one Terminal may exist.
class Terminal {
public:
    /// With `prompting`, and a terminal at both ends, lines can be edited and output appears above the prompt.
    explicit Terminal(bool prompting);
    ~Terminal();
    Terminal(const Terminal&) = delete;
    Terminal& operator=(const Terminal&) = delete;

    /// The next line as UTF-8, if a whole one is there. A line over the limit is skipped, and gives an error.
    std::optional<Result<std::string>> read_line();

    /// Whether the input comes from a pipe or a file, and not from someone who types.
    [[nodiscard]] bool piped() const { return piped_; }

    /// Whether input has ended and every line has been read.
    [[nodiscard]] bool ended() const { return closed_ && unread_.empty() && decoding_error_.empty(); }

    /// Ends the input at once, because the user asked to quit.
    void quit() {
        quit_asked_ = closed_ = true;
        unread_.clear();
    }

    [[nodiscard]] bool quit_asked() const { return quit_asked_; }

    /// `text` must be whole lines.
    void print(std::string_view text);

private:
    void read_available();

    bool piped_;
    bool editing_;
    bool closed_ = false;
    bool quit_asked_ = false;
    bool skipping_ = false;  ///< The present line is over the limit.
    TextDecoder decoder_;
    std::string decoding_error_;  ///< Reported in place of the next line, after which the input ends.
    std::string unread_;
};

}  // namespace tumble::console

// A ledger is read, added to, and read again.
#include "server/storage/ledger_file.hpp"
#include "tests/fuzz/stored_files.hpp"

namespace tumble::fuzz {

void run(Bytes bytes) {
    const std::filesystem::path file = scratch_folder() / "ledger";
    try_as_file(bytes, server::FileKind::Ledger, file, [&] {
        int warnings = 0;
        const auto log = [&](server::LogLevel /*level*/, const std::string& /*line*/) { ++warnings; };
        server::LedgerFile ledger(file);
        const Result<server::Ledger> first = ledger.read(true, log);
        if (!first) return require(!first.error().message.empty(), "a refusal says why");

        const server::UsedToken token{Buffer(16, 7), 2};
        for (const server::Ledger& addition : {server::Ledger{first->last_player}, server::Ledger{.tokens = {token}}}) {
            ledger.add(addition);
            require(ledger.write(1).has_value(), "what was read can be written");
        }
        warnings = 0;
        const Result<server::Ledger> second = server::LedgerFile(file).read(true, log);
        require(second && warnings == 0, "what was written is whole");
        require(second->last_player == first->last_player, "the last player's id is kept");
        const auto unexpired = std::ranges::count_if(first->tokens, [](const auto& used) { return used.expires > 1; });
        require(std::ssize(second->tokens) == unexpired + 1, "every token is kept until it expires");
    });
}

}  // namespace tumble::fuzz

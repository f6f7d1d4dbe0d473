#include "server/storage/ledger_file.hpp"

#include <algorithm>

#include "protocol/message/text.hpp"
#include "server/storage/encoding.hpp"

namespace tumble::server {
namespace {

/// More than a TokenHistory holds. Dropping the tokens that expire first is safe, because a full history refuses every
/// token that expires no later than one that it had no room for.
constexpr std::size_t max_stored_tokens = 1 << 19;

}  // namespace

Result<Ledger> LedgerFile::read(const StorageLog& log) {
    if (std::error_code error; !std::filesystem::exists(path_, error) && !error) return ledger_;
    const std::string name = "ledger " + escape(path_.string()) + ' ';
    BlockReader reader(path_, FileKind::Ledger);
    for (;;) {
        using enum ReadStop::Cause;
        const tl::expected<Block, ReadStop> block = reader.next();
        if (const Result<Ledger> part = block ? read_ledger(*block) : fail("")) {
            merge(*part);
            continue;
        }
        const auto [cause, message] = block ? ReadStop{Damaged, "is damaged"} : block.error();
        if (cause == Newer || cause == Unreadable) return fail(name + message);
        if (cause == Damaged)
            log(LogLevel::Warning, name + message + ", so a token or a player's id may be used again");
        return ledger_;
    }
}

void LedgerFile::merge(const Ledger& addition) {
    ledger_.last_player = std::max(ledger_.last_player, addition.last_player);
    ledger_.tokens.insert(ledger_.tokens.end(), addition.tokens.begin(), addition.tokens.end());
}

Result<void> LedgerFile::add(const Ledger& addition, netcode::UnixTime now) {
    merge(addition);
    if (!file_ || ledger_.tokens.size() >= rewrite_at_) return rewrite(now);
    Buffer bytes;
    Result<void> done = append_block(bytes, addition);
    if (done) done = file_->append(bytes);
    if (done) done = file_->sync();
    if (!done) file_.reset();
    return done;
}

Result<void> LedgerFile::rewrite(netcode::UnixTime now) {
    std::vector<UsedToken>& tokens = ledger_.tokens;
    std::erase_if(tokens, [&](const UsedToken& token) { return token.expires <= now; });
    std::ranges::sort(tokens, std::greater{}, &UsedToken::expires);
    tokens.resize(std::min(tokens.size(), max_stored_tokens));
    rewrite_at_ = 2 * tokens.size() + 1024;

    file_.reset();
    Buffer bytes = file_header(FileKind::Ledger);
    return append_block(bytes, ledger_)
        .and_then([&] { return write_atomically(path_, bytes); })
        .and_then([&] { return File::open(path_); })
        .map([&](File&& file) { file_ = std::move(file); });
}

}  // namespace tumble::server

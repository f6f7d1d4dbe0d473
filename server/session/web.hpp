#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/message/basics.hpp"
#include "protocol/netcode/address.hpp"

// HTTP as plain values, for those who answer and make requests without knowing of sockets.
namespace tumble::server {

struct WebRequest {
    std::string_view method;  ///< HEAD comes as GET.
    std::string_view path;    ///< Without the query.
    std::string_view authorization;
    std::string_view body;
    netcode::Address client;  ///< Behind a declared proxy, the forwarded address.
    bool secure = false;      ///< It came inside TLS, ours or a declared proxy's.
};

struct WebResponse {
    unsigned status = 200;
    std::string body;
    std::string type = "text/plain; charset=utf-8";
    std::vector<std::pair<std::string, std::string>> headers;
    std::shared_ptr<const std::string> file;  ///< If set, it is sent in place of `body`, without being copied.
};

/// Takes the response to a request, on the network thread.
using WebResponder = std::function<void(WebResponse)>;

/// Returns false for a path that it does not know. Otherwise it calls the responder once, now or later.
using WebRoutes = std::function<bool(const WebRequest&, const WebResponder&)>;

/// A request to a port of this machine. Both functions are called later, on the network thread.
struct LocalCall {
    std::uint16_t port = 0;
    std::string method;
    std::string path;
    std::string body;                               ///< JSON.
    bool endless = false;                           ///< Once connected it has no time limit.
    std::function<void(std::string_view)> on_body;  ///< Each piece, as it comes.
    std::function<void(const Result<unsigned>& status)> on_end;
};

}  // namespace tumble::server

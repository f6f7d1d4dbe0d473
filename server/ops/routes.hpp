#pragma once

#include "server/ops/access.hpp"
#include "server/ops/lifecycle.hpp"

namespace tumble::server {

/// The operator's part of the HTTP port: /healthz, /readyz, /metrics and /api/.
class Routes {
public:
    struct Context {
        Host& host;
        const Lifecycle& lifecycle;
        LogSink log;
        OperatorAccess access;
        Scene scene;  ///< Of a new world that is given no other.
    };

    explicit Routes(Context context) : context_(std::move(context)) {}

    /// Gives nothing for a path that is not the operator's.
    std::optional<WebResponse> answer(const WebRequest& request);

private:
    WebResponse answer_metrics(const WebRequest& request);

    // These are in worlds_api.cpp.
    WebResponse answer_api(const WebRequest& request);
    WebResponse answer_world(const WebRequest& request, const std::string& name);
    WebResponse create_world(const WebRequest& request);

    Context context_;
};

}  // namespace tumble::server

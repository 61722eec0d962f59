// Atlas's routes for work that it leaves for later. A call here propagates its tags and writes
// its index entries before it commits, so there is never a task, and no index to recover.

#include "metagraph/cli/gateway/inputs.h"
#include "metagraph/cli/gateway/route.h"

namespace metagraph::cli::gateway {
namespace {

constexpr const char* kNoTasks = "'[]'::jsonb";
constexpr const char* kNeverRecovered = R"('{"startTime": "Not applicable",
  "prevTime": "Not applicable", "customTime": "Not applicable"}'::jsonb)";

Sql if_allowed(const char* level, const Sql& value) {
  return {"(SELECT $ FROM $)", {value, call("require_level", {level})}};
}

Sql start_time() {
  const auto read = [](const Request& request) -> Text {
    const std::vector<std::string> values = values_in(request, "startTime");
    if (values.empty()) throw Refusal(Code::BadRequest, "startTime is missing");
    return values.front();
  };
  return Sql::input(
      "timestamptz", read,
      {{Parameter::In::Query, "startTime", R"({"type": "string", "format": "date-time"})"}});
}

}  // namespace

void add_background_routes(std::vector<Route>& routes) {
  Area tasks(routes, "Background work", "/api/atlas/admin/tasks");
  tasks.add("GET", "", "List the background tasks, of which there are none",
            if_allowed("'read'", kNoTasks));
  tasks
      .add("DELETE", "", "Delete background tasks, of which there are none",
           call("require_level", {"'read'"}))
      .reading()
      .without_content();

  Area recovery(routes, "Background work", "/api/atlas/v2/indexrecovery");
  recovery.add("GET", "", "Tell that the index has never needed recovery",
               if_allowed("'read'", kNeverRecovered));
  recovery
      .add("POST", "/start", "Bring the index up to date, which it always is",
           if_allowed("'admin'", start_time()))
      .reading()
      .without_content();
}

}  // namespace metagraph::cli::gateway

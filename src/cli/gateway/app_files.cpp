// Serves the web app, whose built files are part of the program.

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/route.h"

// Defines `name` as the content of a built file, which C++20 has no way to include.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define METAGRAPH_EMBED(name, file)                                                                \
  asm(".pushsection .rodata\n" #name "_begin: .incbin \"" file "\"\n" #name "_end:\n.popsection"); \
  extern "C" const char name##_begin[], name##_end[];                                              \
  static std::string_view name() { return {name##_begin, name##_end}; }

METAGRAPH_EMBED(app_page, "index.html")
METAGRAPH_EMBED(app_script, "app.js")
METAGRAPH_EMBED(app_styles, "app.css")
METAGRAPH_EMBED(app_font, "font.woff2")
METAGRAPH_EMBED(app_icon, "icon.svg")
METAGRAPH_EMBED(app_licences, "licences.txt")

namespace metagraph::cli::gateway {
namespace {

// Nothing inline and nothing from elsewhere, and no script may turn a string into markup.
constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

void add_file(Area& area, const char* path, const char* summary, const char* type,
              std::string_view content) {
  const std::string version = cat('"', std::hash<std::string_view>{}(content), '"');
  area.add("GET", path, summary)
      .without_login()
      .answering(type, [=](const Request& request, const Text&) {
        Reply reply = value_in(request.headers, "if-none-match") == version
                          ? Reply{304, {}, {}, {}}
                          : Reply{200, type, std::string(content), {}};
        reply.headers = {{"ETag", version},
                         {"Cache-Control", "no-cache"},
                         {"Content-Security-Policy", kPolicy},
                         {"Referrer-Policy", "no-referrer"}};
        return reply;
      });
}

}  // namespace

void add_app_files(std::vector<Route>& routes) {
  Area app(routes, "App", "");
  add_file(app, "/", "The web app", "text/html; charset=utf-8", app_page());
  add_file(app, "/app/app.js", "Its script", "text/javascript; charset=utf-8", app_script());
  add_file(app, "/app/app.css", "Its styles", "text/css; charset=utf-8", app_styles());
  add_file(app, "/app/font.woff2", "Its font", "font/woff2", app_font());
  add_file(app, "/app/icon.svg", "Its icon", "image/svg+xml", app_icon());
  add_file(app, "/app/licences.txt", "The licences of its libraries", "text/plain; charset=utf-8",
           app_licences());
}

}  // namespace metagraph::cli::gateway

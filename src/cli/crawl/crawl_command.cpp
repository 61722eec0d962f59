// metagraph crawl
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/commands.h"
#include "metagraph/cli/crawl/crawler.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/import/staging.h"

namespace metagraph::cli {
namespace {

struct Given {
  std::string url;
  Text name;
  std::vector<std::string> schemas;
  double max_delete_pct = 10;
  bool is_dry_run = false;
};

void prepare(Transaction& catalog, const std::string& name) {
  if (!catalog.value("SELECT 1 FROM metagraph.types WHERE name = 'pg_column_inheritance'")) {
    catalog.query("SELECT metagraph.add_models('{postgres}')");
  }
  if (catalog.value(R"sql(SELECT 1 FROM metagraph.tracked_schemas
                          WHERE (tenant, database_name) = (current_setting('metagraph.tenant'), $1))sql",
                    {name})) {
    throw Failure(Exit::Refused, cat("the tenant tracks its own database as ", in_quotes(name),
                                     "\nHINT:  Give the crawled one another name with --name."));
  }
}

// A crawl of some schemas answers only for what a crawl of the same ones wrote.
Text scope_of(std::vector<std::string> schemas) {
  if (schemas.empty()) return {};
  std::ranges::sort(schemas);
  schemas.erase(std::ranges::unique(schemas).begin(), schemas.end());
  return array_of(schemas);
}

std::string summary_of(const std::string& report, std::size_t relations, const Given& given) {
  Arena arena;
  const json::Value counts = json::parse(report, arena);
  std::string summary = cat("Tables and views: ", relations, ". Entities");
  const char* separator = " ";
  for (const char* key : {"created", "updated", "deleted", "released", "kept", "unchanged"}) {
    summary += cat(std::exchange(separator, ", "), key, ": ", counts[key].integer().value_or(0));
  }
  return cat(summary, given.is_dry_run ? ". This was a dry run, so nothing was stored." : ".");
}

Database connect_to_source(const std::string& url) {
  try {
    return {url, std::nullopt, Database::Reach::Named};
  } catch (const Failure& failure) {
    throw Failure(failure.exit(), cat("cannot reach the database to crawl: ", failure.what()));
  }
}

void crawl(Context& context, const Given& given) {
  Database source = connect_to_source(given.url);
  std::string report;
  std::size_t relations = 0;
  context.database().transact([&](Transaction& catalog) {
    importing::Staging staging(catalog, "crawled");
    std::string name;
    source.transact([&](Transaction& reading) {
      crawling::Crawler crawler(reading, given.name, given.schemas);
      name = crawler.name();
      prepare(catalog, name);
      relations = crawler.describe([&](importing::Document each) { staging.add(std::move(each)); });
    });
    staging.flush();
    report = catalog
                 .value("SELECT metagraph.sync($1, $2, $3, $4)",
                        {cat("SELECT document FROM ", staging.table(), " ORDER BY number"),
                         cat("crawl:", name), scope_of(given.schemas),
                         std::to_string(given.max_delete_pct)})
                 .value();
    if (given.is_dry_run) catalog.query("ROLLBACK AND CHAIN");
  });
  context.report(summary_of(report, relations, given), report);
}

void run(Context& context, const Given& given) {
  try {
    crawl(context, given);
  } catch (const Failure& failure) {
    constexpr std::string_view kArgument = "max_delete_pct =>";
    std::string text(trimmed(failure.what()));
    if (const std::size_t at = text.find(kArgument); at != std::string::npos) {
      text.replace(at, kArgument.size(), "--max-delete-pct");
    } else if (failure.exit() == Exit::Failure) {
      text += "\nHINT:  Nothing was stored. If tables were dropped during the crawl, run it again.";
    }
    throw Failure(failure.exit(), text);
  }
}

}  // namespace

void add_crawl_command(CLI::App& program, Context& context) {
  const auto given = std::make_shared<Given>();
  CLI::App& command = add_command(
      program, "crawl", "Catalog another PostgreSQL database, which needs no extension",
      {"crawl postgresql://reader@db.example.com/shop",
       "crawl 'host=db.example.com dbname=shop' --name shop_eu --schema sales --dry-run"});
  command.add_option("url", given->url, "The database to read")
      ->check(libpq_url())
      ->type_name("URL")
      ->required();
  add_text(command, "--name", given->name, "Its name in the catalog; default: its own")
      .check([](const std::string& name) { return name.empty() ? "it is empty" : ""; });
  command.add_option("--schema", given->schemas, "Only this schema; may be repeated")
      ->allow_extra_args(false);
  command
      .add_option("--max-delete-pct", given->max_delete_pct,
                  "Refuse to delete more of what earlier crawls wrote; default: 10")
      ->check(CLI::Range(0.0, 100.0));
  command.add_flag("--dry-run", given->is_dry_run, "Count the changes, and store nothing");
  command.callback([&context, given] { run(context, *given); });
}

}  // namespace metagraph::cli

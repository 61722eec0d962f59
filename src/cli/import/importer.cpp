#include "metagraph/cli/import/importer.h"

#include <algorithm>
#include <chrono>
#include <cinttypes>

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/on_exit.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/batches.h"
#include "metagraph/cli/import/files.h"
#include "metagraph/cli/import/result.h"

namespace metagraph::cli::importing {
namespace {

constexpr const char* kImportTypes = R"(
  SELECT d ->> 'name', d ->> 'category' FROM jsonb_path_query(metagraph.import_types($1), '$.*[*]') d)";

constexpr const char* kAncestors = R"(
  WITH RECURSIVE types AS (SELECT name, super_types FROM metagraph.types WHERE category = 'ENTITY'),
  pairs (name, ancestor) AS (
    SELECT name, name FROM types
    UNION
    SELECT pairs.name, unnest(super_types) FROM pairs JOIN types ON types.name = ancestor)
  TABLE pairs)";

constexpr const char* kMissingTags = R"(
  SELECT jsonb_build_object('classificationDefs', jsonb_agg(jsonb_build_object('name', tag)))
  FROM jsonb_array_elements_text($1) AS tag
  WHERE tag NOT IN (SELECT name FROM metagraph.types) HAVING count(*) > 0)";

constexpr const char* kWrite = R"(
  CREATE TEMP TABLE metagraph_outcomes ON COMMIT DROP AS
  SELECT * FROM metagraph.import_entities($1, $2, $3))";

constexpr const char* kTallies = R"(
  SELECT type_name, count(*) FILTER (WHERE rank = 1), count(*) FILTER (WHERE rank = 3),
         count(*) FILTER (WHERE rank = 4), count(*) FILTER (WHERE rank = 2),
         count(*) FILTER (WHERE lacks)
  FROM (SELECT type_name, bool_or(lacks_references) AS lacks,
               min(CASE outcome WHEN 'created' THEN 1 WHEN 'deleted' THEN 2
                                WHEN 'updated' THEN 3 ELSE 4 END) AS rank
        FROM pg_temp.metagraph_outcomes WHERE guid IS NOT NULL GROUP BY guid, type_name) AS entities
  GROUP BY type_name)";

std::int64_t now_in_ms() {
  using std::chrono::system_clock;
  return system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

double share_of(std::int64_t done, std::int64_t all) {
  return static_cast<double>(done) / static_cast<double>(all);
}

// Layout 2 ends its array with one.
bool is_empty_object(std::string_view text) {
  return text.size() < 100 && text.starts_with('{') && trimmed(text.substr(1)) == "}";
}

// As it was sent, on one line. What is not JSON is given as a string.
json::Value rejected_document(const Document& document, Arena& arena) {
  try {
    return parse_document(document, arena);
  } catch (const Error&) {
    return json::Value::string(document.text);
  }
}

}  // namespace

bool Imported::has_changed() const {
  return !changed_types.empty() || std::ranges::any_of(entities, [](const auto& each) {
    return each.second.created + each.second.updated + each.second.deleted > 0;
  });
}

Importer::Importer(Transaction& transaction, const ImportRequest& request, OnError on_error,
                   Progress progress)
    : transaction_(transaction),
      request_(request),
      on_error_(on_error),
      progress_(std::move(progress)),
      staging_(transaction, "metagraph_documents") {
  imported_.started = now_in_ms();
  imported_.request = request.whole;
  imported_.role = transaction_.value("SELECT current_user").value();
  // Refuses a missing tenant or level before a large file is read.
  transaction_.query("SELECT metagraph.require_level('write')");
}

void Importer::add_model(const Document& model) {
  if (request_.skips_types) return;
  Arena arena;
  parse_document(model, arena);
  const Rows steps = transaction_.query(
      "SELECT type_name, patch_id, outcome, message FROM metagraph.load_model($1)", {model.text});
  json::Array changed(arena);
  for (const std::vector<Text>& step : steps.rows) {
    // Atlas goes on after such a patch, and its own models have one.
    if (step[2] == "FAILED") {
      imported_.warnings.push_back(cat(model.place, ": the patch ", in_quotes(step[1].value_or("")),
                                       " failed: ", step[3].value_or("")));
    } else if (step[2] != "UNCHANGED" && step[2] != "SKIPPED") {
      changed.add(json::Value::string(*step[0]));
    }
  }
  if (changed.empty()) return;
  note_types(transaction_.query("SELECT name, category FROM metagraph.types WHERE $1::jsonb ? name",
                                {json::dump(changed.value())}));
}

void Importer::add_file(const std::string& name, std::FILE& file) {
  const std::string stage = "Reading " + name;
  read_file(name, file, request_,
            {.document = [&](Document document) { add_document(std::move(document)); },
             .types = [&](const Document& types) { definitions_.add(types); },
             .export_info = [&](const Document& info) { keep_export_info(info); },
             .warning = [&](std::string text) { imported_.warnings.push_back(std::move(text)); },
             .progress = [&](double share) { progress_(stage, share); }});
}

void Importer::add_document(Document document) {
  try {
    if (is_empty_object(document.text) || definitions_.take_from(document)) return;
  } catch (const Error& error) {
    // Left to the server, it would be named only after the entities that lack its types.
    if (error.code() != Code::BadRequest || on_error_ == OnError::Stop) throw;
  }
  staging_.add(std::move(document));
}

void Importer::keep_export_info(const Document& info) {
  imported_.export_info = parse_document(info, arena_);
  for (const json::Value item : imported_.export_info["request"]["itemsToExport"].elements()) {
    surroundings_.top_level.push_back(item);
  }
}

const Imported& Importer::finish() {
  staging_.flush();
  if (!request_.skips_types) {
    for (const std::string& definitions : definitions_.merged()) import_types(definitions);
    for (const Document& patches : definitions_.patch_files()) add_model(patches);
  }
  write_entities(transform_all());
  count_outcomes();
  imported_.duration = now_in_ms() - imported_.started;
  // A record is a change too, and importing the same again must write nothing.
  if (imported_.has_changed()) {
    Arena arena;
    transaction_.query("SELECT metagraph.record_transfer('IMPORT', $1)",
                       {json::dump(write_result(imported_, arena).value())});
  }
  return imported_;
}

// The call locks out all other writers until the commit, unless it is rolled back.
void Importer::import_types(const std::string& definitions) {
  transaction_.query("SAVEPOINT types");
  const Rows changed = transaction_.query(kImportTypes, {definitions});
  if (changed.rows.empty()) transaction_.query("ROLLBACK TO types");
  transaction_.query("RELEASE types");
  note_types(changed);
}

void Importer::note_types(const Rows& changed) {
  for (const std::vector<Text>& type : changed.rows) imported_.changed_types[*type[0]] = *type[1];
}

std::string Importer::transform_all() {
  if (request_.transforms.is_null() && request_.transformers.is_null()) return staging_.table();
  for (const std::vector<Text>& pair : transaction_.query(kAncestors).rows) {
    surroundings_.ancestors[*pair[0]].insert(*pair[1]);
  }
  Transforms transforms;
  const auto read = [&](const char* name, json::Value option, decltype(&add_steps) add) {
    try {
      add(option, surroundings_, transforms);
    } catch (const Error& error) {
      throw error.within(name);
    }
  };
  read("transforms", request_.transforms, add_steps);
  read("transformers", request_.transformers, add_rules);

  json::Array tags(arena_);
  for (const std::string& tag : transforms.tags) tags.add(json::copied(tag, arena_));
  if (const Text missing = transaction_.value(kMissingTags, {json::dump(tags.value())})) {
    import_types(*missing);
  }

  Staging transformed(transaction_, "metagraph_transformed");
  for_each_batch(transaction_,
                 cat("SELECT place, document FROM ", staging_.table(), " ORDER BY number"), {},
                 [&](Rows& batch) {
                   for (std::vector<Text>& row : batch.rows) {
                     Document document{std::move(*row[0]), std::move(*row[1])};
                     transform(document, transforms);
                     transformed.add(std::move(document));
                   }
                   transformed.flush();
                   progress_("Transforming", share_of(transformed.size(), staging_.size()));
                 });
  return transformed.table();
}

void Importer::write_entities(const std::string& table) {
  const auto others = transaction_.takes_notice;
  // The owner of the transaction may outlive this call, also when it throws.
  const OnExit put_back([&] { transaction_.takes_notice = others; });
  transaction_.takes_notice = [&](std::string_view notice) {
    const std::string text(trimmed(notice.substr(notice.find(':') + 1)));
    std::int64_t done = 0;
    std::int64_t all = 0;
    if (std::sscanf(text.c_str(), "rows written: %" SCNd64, &done) == 1) {
      progress_("Writing", share_of(done, staging_.size()));
    } else if (std::sscanf(text.c_str(), "rows linked: %" SCNd64 " of %" SCNd64, &done, &all) ==
               2) {
      progress_("Linking", share_of(done, all));
    } else {
      return others && others(notice);
    }
    return true;
  };
  transaction_.query(kWrite, {cat("SELECT document, place FROM ", table, " ORDER BY number"),
                              on_error_ == OnError::Skip ? "report" : "stop", "true"});
}

void Importer::count_outcomes() {
  for (const std::vector<Text>& row : transaction_.query(kTallies).rows) {
    const auto number = [&](std::size_t column) { return std::stoll(*row[column]); };
    imported_.entities[*row[0]] = {number(1), number(2), number(3), number(4)};
    imported_.lacking_references += number(5);
  }
  imported_.rejected =
      std::stoll(transaction_.value("SELECT count(error) FROM pg_temp.metagraph_outcomes").value());
}

void Importer::write_rejects(const std::function<void(std::string_view)>& write) {
  const std::string query =
      cat("SELECT error - 'row', place, document FROM pg_temp.metagraph_outcomes JOIN ",
          staging_.table(), " ON number = row_number WHERE error IS NOT NULL ORDER BY number");
  for_each_batch(transaction_, query, {}, [&](Rows& batch) {
    for (std::vector<Text>& row : batch.rows) {
      Arena arena;
      const Document document{std::move(*row[1]), std::move(*row[2])};
      json::Object line(arena);
      line.add("place", document.place);
      for (const auto& [key, value] : json::parse(*row[0], arena).members()) line.add(key, value);
      line.add("document", rejected_document(document, arena));
      write(json::dump_in_order(line.value()) + '\n');
    }
  });
}

std::string Importer::processed_guids() {
  return transaction_
      .value(
          "SELECT json_agg(DISTINCT guid) FROM pg_temp.metagraph_outcomes WHERE guid IS NOT NULL")
      .value_or("[]");
}

}  // namespace metagraph::cli::importing

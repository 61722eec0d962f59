// The one exception that the catalog raises, and the codes that it carries.
#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace metagraph {

// Every error: its name, Atlas's code, the SQLSTATE and the HTTP status.
// clang-format off
#define METAGRAPH_ERRORS(X)                                  \
  X(SupertypeCycle,              "400-00-002", "42P19", 400) \
  X(IncompatibleSupertype,       "400-00-003", "42809", 400) \
  X(ConstraintParameterMissing,  "400-00-007", "42P17", 400) \
  X(UnknownSearchType,           "400-00-00A", "42704", 400) \
  X(MandatoryAttributeAdded,     "400-00-00C", "0A000", 400) \
  X(AttributeDropped,            "400-00-00D", "0A000", 400) \
  X(SupertypeDropped,            "400-00-00E", "0A000", 400) \
  X(WrongGlossaryKind,           "400-00-00F", "42809", 400) \
  X(TypeCategoryMismatch,        "400-00-010", "42809", 400) \
  X(CardinalityNeedsArray,       "400-00-012", "42P17", 400) \
  X(AttributeNotUnique,          "400-00-013", "22023", 400) \
  X(UnknownEntityType,           "400-00-014", "42704", 400) \
  X(PatchNotApplicable,          "400-00-016", "42809", 400) \
  X(PatchForUnknownType,         "400-00-017", "42704", 400) \
  X(InvalidPatch,                "400-00-018", "22023", 400) \
  X(InvalidTypeName,             "400-00-019", "42602", 400) \
  X(InvalidParameters,           "400-00-01A", "22023", 400) \
  X(AlreadyTagged,               "400-00-01A", "23505", 400) \
  X(InverseOnNonReference,       "400-00-01C", "42P17", 400) \
  X(InverseAttributeMissing,     "400-00-01D", "42703", 400) \
  X(InverseNotReference,         "400-00-01E", "42P17", 400) \
  X(OwnedOnNonReference,         "400-00-01F", "42P17", 400) \
  X(InvalidObjectId,             "400-00-021", "22023", 400) \
  X(UnknownAttribute,            "400-00-023", "42703", 400) \
  X(BuiltInType,                 "400-00-024", "42809", 400) \
  X(InvalidStruct,               "400-00-025", "22023", 400) \
  X(InvalidLineageParameters,    "400-00-026", "22023", 400) \
  X(AttributeNotUpdatable,       "400-00-027", "0A000", 400) \
  X(UnknownRelationshipType,     "400-00-028", "42704", 400) \
  X(BadRequest,                  "400-00-029", "22023", 400) \
  X(UnresolvedTypeName,          "400-00-029", "42704", 400) \
  X(LimitExceeded,               "400-00-029", "54000", 400) \
  X(Ambiguous,                   "400-00-029", "21000", 400) \
  X(MandatoryReferenceEmptied,   "400-00-029", "23503", 400) \
  X(InvalidPattern,              "400-00-029", "2201B", 400) \
  X(IncompleteDefinition,        "400-00-02B", "42P17", 400) \
  X(TwoContainers,               "400-00-02D", "42P17", 400) \
  X(ContainerInAssociation,      "400-00-030", "42P17", 400) \
  X(CompositionWithoutContainer, "400-00-031", "42P17", 400) \
  X(AggregationWithoutContainer, "400-00-032", "42P17", 400) \
  X(CompositionWithManyParents,  "400-00-033", "42P17", 400) \
  X(ListOnRelationshipEnd,       "400-00-034", "42P17", 400) \
  X(EndTypeNotEntity,            "400-00-035", "42809", 400) \
  X(WrongEndType,                "400-00-036", "42804", 400) \
  X(End1Changed,                 "400-00-037", "0A000", 400) \
  X(End2Changed,                 "400-00-038", "0A000", 400) \
  X(RelationshipCategoryChanged, "400-00-039", "0A000", 400) \
  X(RelationshipTypeRenamed,     "400-00-040", "0A000", 400) \
  X(UnknownSearchTag,            "400-00-046", "42704", 400) \
  X(NothingToSearch,             "400-00-047", "22023", 400) \
  X(ImportChangesAttributeType,  "400-00-050", "42804", 400) \
  X(EntityTypeDropped,           "400-00-051", "0A000", 400) \
  X(EntityTypesDisjoint,         "400-00-053", "42P17", 400) \
  X(EntityTypesNotSubset,        "400-00-054", "42P17", 400) \
  X(WrongTypeForTag,             "400-00-055", "42809", 400) \
  X(SavedSearchMoved,            "400-00-056", "0A000", 400) \
  X(ParameterTooLong,            "400-00-057", "22001", 400) \
  X(SearchTooLong,               "400-00-058", "54000", 400) \
  X(DslSyntax,                   "400-00-059", "42601", 400) \
  X(DslUnknownName,              "400-00-059", "42704", 400) \
  X(DslMisuse,                   "400-00-059", "22023", 400) \
  X(DslTooComplex,               "400-00-059", "54001", 400) \
  X(RelationshipEndMoved,        "400-00-069", "0A000", 404) \
  X(RelationshipRetyped,         "400-00-06A", "0A000", 404) \
  X(TagOfAnotherEntity,          "400-00-06B", "55000", 400) \
  X(NotTagged,                   "400-00-06D", "P0002", 400) \
  X(UnknownSearchTerm,           "400-00-06E", "42704", 400) \
  X(CopyNotFound,                "400-00-070", "P0002", 400) \
  X(AnchorMissing,               "400-00-072", "23502", 400) \
  X(InvalidPartialKey,           "400-00-074", "42703", 400) \
  X(AssignmentGuidMissing,       "400-00-078", "22023", 400) \
  X(GlossaryNameMissing,         "400-00-079", "23502", 400) \
  X(TermNameMissing,             "400-00-07A", "23502", 400) \
  X(CategoryNameMissing,         "400-00-07B", "23502", 400) \
  X(RelationshipEndNotFound,     "400-00-07D", "23503", 400) \
  X(TermRelatedToItself,         "400-00-07E", "22023", 400) \
  X(CategoryOfOtherGlossary,     "400-00-07F", "22023", 400) \
  X(AssignmentGuidWrong,         "400-00-080", "22023", 400) \
  X(InvalidAttributeType,        "400-00-081", "42809", 400) \
  X(InvalidGlossaryName,         "400-00-083", "42602", 400) \
  X(TermHasAssignments,          "400-00-084", "23503", 400) \
  X(CopyOfActiveSource,          "400-00-089", "55000", 400) \
  X(PatchNeedsLabel,             "400-00-08B", "22023", 400) \
  X(CustomKeyTooLong,            "400-00-08C", "22001", 400) \
  X(InvalidCustomKey,            "400-00-08D", "22023", 400) \
  X(CustomValueTooLong,          "400-00-08E", "22001", 400) \
  X(LabelTooLong,                "400-00-08F", "22001", 400) \
  X(InvalidLabel,                "400-00-090", "22023", 400) \
  X(InvalidPropagation,          "400-00-091", "22023", 400) \
  X(ApplicableTypeDropped,       "400-00-093", "0A000", 400) \
  X(InvalidBusinessAttribute,    "400-00-094", "42809", 400) \
  X(WrongFileType,               "400-00-098", "22023", 400) \
  X(InvalidAttributeName,        "400-00-09A", "42602", 400) \
  X(FileHasNoRows,               "400-00-09B", "22023", 400) \
  X(InvalidFile,                 "400-00-09C", "22023", 400) \
  X(AttributeNameClash,          "400-00-09E", "42701", 400) \
  X(UnknownTopic,                "400-00-101", "22023", 400) \
  X(ReservedTypeName,            "400-00-102", "42939", 400) \
  X(InvalidOperator,             "400-00-103", "22023", 400) \
  X(FilterNeedsAttribute,        "400-00-104", "22023", 400) \
  X(FilterNeedsValue,            "400-00-105", "22023", 400) \
  X(HistoryDropped,              "400-00-029", "72000", 400) \
  X(NeedsReadCommitted,          "400-00-029", "25000", 400) \
  X(ReadOnlyView,                "400-00-029", "0A000", 400) \
  X(StaleView,                   "400-00-029", "55000", 400) \
  X(NotATypedView,               "400-00-029", "42809", 400) \
  X(NotTrackable,                "400-00-029", "42809", 400) \
  X(InvalidEvent,                "400-00-029", "22023", 400) \
  X(NotPreloaded,                "400-00-029", "55000", 400) \
  X(ModelMissing,                "400-00-029", "55000", 400) \
  X(NotMovable,                  "400-00-029", "55000", 400) \
  X(NotRevertible,               "400-00-029", "55000", 400) \
  X(VersionConflict,             "409-00-003", "55000", 409) \
  X(TooManyDeletions,            "409-00-003", "23000", 409) \
  X(ViewExists,                  "409-00-003", "42P07", 409) \
  X(AccessDenied,                "403-00-001", "42501", 403) \
  X(TypeNotFound,                "404-00-001", "42704", 404) \
  X(TypeGuidNotFound,            "404-00-002", "42704", 404) \
  X(NoTags,                      "404-00-003", "P0002", 404) \
  X(TenantNotFound,              "404-00-004", "42704", 404) \
  X(SubscriptionNotFound,        "404-00-004", "42704", 404) \
  X(PolicyNotFound,              "404-00-004", "42704", 404) \
  X(DataSourceNotFound,          "404-00-004", "42704", 404) \
  X(StoreNotFound,               "404-00-004", "42704", 404) \
  X(ChangeNotFound,              "404-00-004", "P0002", 404) \
  X(NotTracked,                  "404-00-004", "42704", 404) \
  X(EntityNotFound,              "404-00-005", "P0002", 404) \
  X(InvalidValue,                "404-00-007", "22023", 404) \
  X(MissingValue,                "404-00-007", "23502", 404) \
  X(UnknownClassification,       "404-00-008", "42704", 404) \
  X(UniqueValueNotFound,         "404-00-009", "P0002", 404) \
  X(ReferenceNotFound,           "404-00-00A", "23503", 404) \
  X(RelationshipNotFound,        "404-00-00C", "P0002", 404) \
  X(InvalidRelationshipValue,    "404-00-00D", "22023", 404) \
  X(RelationshipAlreadyDeleted,  "404-00-00F", "55000", 404) \
  X(NotInLineage,                "404-00-011", "42809", 404) \
  X(MethodNotAllowed,            "405-00-001", "0A000", 405) \
  X(TypeExists,                  "409-00-001", "42710", 409) \
  X(TypeInUse,                   "409-00-002", "2BP01", 409) \
  X(EntityExists,                "409-00-003", "23505", 409) \
  X(TenantExists,                "409-00-003", "42710", 409) \
  X(SubscriptionExists,          "409-00-003", "42710", 409) \
  X(PolicyExists,                "409-00-003", "42710", 409) \
  X(DataSourceExists,            "409-00-003", "42710", 409) \
  X(DataSourceInUse,             "409-00-002", "2BP01", 409) \
  X(RelationshipExists,          "409-00-004", "23505", 409) \
  X(TypeHasRelationships,        "409-00-005", "2BP01", 409) \
  X(SavedSearchExists,           "409-00-006", "23505", 409) \
  X(GlossaryExists,              "409-00-007", "23505", 409) \
  X(TermExists,                  "409-00-009", "23505", 409) \
  X(CategoryExists,              "409-00-00A", "23505", 409) \
  X(NoTermImported,              "409-00-011", "23505", 409) \
  X(DamagedData,                 "500-00-001", "XX001", 500) \
  X(UnsupportedFormat,           "500-00-001", "55000", 500) \
  X(TenantIncomplete,            "500-00-001", "55000", 503) \
  X(TenantElsewhere,             "500-00-001", "3D000", 503) \
  X(TenantFrozen,                "500-00-001", "40001", 503) \
  X(ConcurrentChange,            "500-00-001", "40001", 503) \
  X(MemoryExceeded,              "400-00-029", "53400", 400)
// clang-format on

enum class Code {
#define METAGRAPH_ERROR_NAME(name, atlas_code, sqlstate, http_status) name,
  METAGRAPH_ERRORS(METAGRAPH_ERROR_NAME)
#undef METAGRAPH_ERROR_NAME
};

struct CodeInfo {
  const char* atlas_code;  ///< With its prefix: "ATLAS-404-00-005".
  const char* sqlstate;
  int http_status;
};

const CodeInfo& describe(Code code);

/// The message follows PostgreSQL's style (lower case, no full stop) and names the entity, the
/// attribute and the value at fault. The hint, if there is a remedy, is a whole sentence.
class Error : public std::exception {
 public:
  Error(Code code, std::string message, std::string hint = {})
      : code_(code), message_(std::move(message)), hint_(std::move(hint)) {}

  Code code() const { return code_; }
  const std::string& message() const { return message_; }
  const std::string& hint() const { return hint_; }
  const char* what() const noexcept override { return message_.c_str(); }

  /// The same error, its message led by "`place`: ".
  Error within(std::string_view place) const;

 private:
  Code code_;
  std::string message_;
  std::string hint_;
};

/// Whether `error` is no fault of the document at hand, so that passing over that would not help.
inline bool ends_the_call(const Error& error) {
  return error.code() == Code::MemoryExceeded || error.code() == Code::AccessDenied ||
         describe(error.code()).http_status >= 500;
}

}  // namespace metagraph

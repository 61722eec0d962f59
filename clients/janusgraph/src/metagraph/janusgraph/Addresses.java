package metagraph.janusgraph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns libpq's addresses, which the meta table holds, into the JDBC driver's. */
final class Addresses {
  private static final Pattern URL = Pattern.compile(
      "postgres(?:ql)?://(?:([^:@/?]*)(?::([^@/?]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");
  private static final Pattern HOST = Pattern.compile("(?:\\[(.*)]|([^:]*))(?::(.*))?");
  private static final Pattern PAIR = Pattern.compile(
      "\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|(?!')((?:[^\\s\\\\]|\\\\.)*+))\\s*");

  /** libpq's settings that the driver has too, and its names for them. */
  private static final Map<String, String> DRIVERS_NAMES =
      Map.ofEntries(Map.entry("user", "user"), Map.entry("password", "password"),
          Map.entry("options", "options"), Map.entry("application_name", "ApplicationName"),
          Map.entry("connect_timeout", "connectTimeout"), Map.entry("sslmode", "sslmode"),
          Map.entry("sslcert", "sslcert"), Map.entry("sslkey", "sslkey"),
          Map.entry("sslrootcert", "sslrootcert"), Map.entry("sslnegotiation", "sslNegotiation"),
          Map.entry("channel_binding", "channelBinding"), Map.entry("gssencmode", "gssEncMode"),
          Map.entry("krbsrvname", "kerberosServerName"), Map.entry("service", "service"));

  private Addresses() {}

  /**
   * A JDBC URL stays as it is. Throws IllegalArgumentException, which never quotes the address, for
   * bad syntax or a setting that the driver could not honour.
   */
  static String toJdbc(String address) {
    if (address.startsWith("jdbc:postgresql:")) return address;
    Matcher url = URL.matcher(address);
    Map<String, String> settings = url.matches() ? settingsOfUrl(url) : settingsOfPairs(address);
    settings.values().removeIf(String::isEmpty);
    String[] hosts = take(settings, "host", "localhost").split(",");
    String[] ports = take(settings, "port", "").split(",", -1);
    if (ports.length != 1 && ports.length != hosts.length)
      throw new IllegalArgumentException("the address needs one port, or one for each host");
    String database = encode(take(settings, "dbname", ""));

    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    StringJoiner servers = new StringJoiner(",");
    for (int i = 0; i < hosts.length; i++) {
      String given = ports[ports.length == 1 ? 0 : i];
      String port = given.isEmpty() ? "5432" : given;
      if (!hosts[i].startsWith("/")) {
        servers.add((hosts[i].contains(":") ? "[" + hosts[i] + "]" : hosts[i]) + ":" + port);
      } else if (hosts.length == 1) {
        servers.add("localhost");
        query.add("socketFactory=org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
        query.add("socketFactoryArg=" + encode(hosts[i] + "/.s.PGSQL." + port));
        settings.put("sslmode", "disable"); // As libpq does.
      } else {
        throw new IllegalArgumentException("a Unix socket must be the only host of its address");
      }
    }
    settings.forEach((key, value) -> query.add(driversSetting(key, value)));
    return "jdbc:postgresql://" + servers + "/" + database + query;
  }

  private static String driversSetting(String key, String value) {
    if (key.equals("target_session_attrs"))
      return "targetServerType=" + (value.equals("any") ? "any" : "primary"); // Graphs write.
    if (!DRIVERS_NAMES.containsKey(key))
      throw new IllegalArgumentException("the JDBC driver has no setting like libpq's " + key);
    return DRIVERS_NAMES.get(key) + "=" + encode(value);
  }

  private static Map<String, String> settingsOfUrl(Matcher url) {
    List<String> hosts = new ArrayList<>();
    List<String> ports = new ArrayList<>();
    for (String server : url.group(3).split(",")) {
      Matcher parts = HOST.matcher(server);
      parts.find();
      hosts.add(decode(parts.group(parts.group(1) == null ? 2 : 1)));
      ports.add(decode(parts.group(3)));
    }
    Map<String, String> settings = new TreeMap<>(Map.of("user", decode(url.group(1)), "password",
        decode(url.group(2)), "host", String.join(",", hosts), "port", String.join(",", ports),
        "dbname", decode(url.group(4))));
    if (url.group(5) == null || url.group(5).isEmpty()) return settings;
    for (String pair : url.group(5).split("&")) {
      String[] sides = pair.split("=", 2);
      if (sides.length != 2)
        throw new IllegalArgumentException("a parameter of the address has no value");
      settings.put(decode(sides[0]), decode(sides[1]));
    }
    return settings;
  }

  private static Map<String, String> settingsOfPairs(String address) {
    Map<String, String> settings = new TreeMap<>();
    int end = 0;
    for (Matcher pair = PAIR.matcher(address); pair.find(); end = pair.end()) {
      String value = pair.group(pair.group(2) == null ? 3 : 2);
      settings.put(pair.group(1), value.replaceAll("\\\\(.)", "$1"));
    }
    if (end == 0 || end < address.length())
      throw new IllegalArgumentException("the address is no PostgreSQL URL or key=value pairs");
    return settings;
  }

  private static String take(Map<String, String> settings, String key, String otherwise) {
    String value = settings.remove(key);
    return value == null ? otherwise : value;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static String decode(String text) {
    return text == null ? "" : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}

package clients;

import org.apache.atlas.AtlasClientV2;

/** Connects to the gateway that test_client_java.py started. */
final class Gateway {
  static final String URL = System.getProperty("gateway.url");
  static final String PASSWORD = System.getProperty("gateway.password");
  /** The administrator of the default tenant. */
  static final AtlasClientV2 atlas = connect("steward", PASSWORD, URL);

  static AtlasClientV2 connect(String role, String password, String... urls) {
    return new AtlasClientV2(urls, new String[] {role, password});
  }
}

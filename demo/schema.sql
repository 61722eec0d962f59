-- The shop's tables, and two layers of views on them.

CREATE TABLE app.customers (
  id bigint PRIMARY KEY, email text NOT NULL UNIQUE, first_name text, last_name text, phone text,
  birth_date date, country char(2) NOT NULL, wants_newsletter boolean NOT NULL DEFAULT false,
  created_at timestamptz NOT NULL DEFAULT now());
CREATE TABLE app.products (
  id bigint PRIMARY KEY, sku text NOT NULL UNIQUE, title text NOT NULL, category text,
  list_price numeric(10, 2), unit_cost numeric(10, 2));
CREATE TABLE app.orders (
  id bigint PRIMARY KEY, customer_id bigint NOT NULL REFERENCES app.customers, status text NOT NULL,
  placed_at timestamptz NOT NULL, shipping_address text);
CREATE TABLE app.order_lines (
  order_id bigint REFERENCES app.orders, product_id bigint REFERENCES app.products,
  quantity integer NOT NULL, unit_price numeric(10, 2) NOT NULL, discount numeric(10, 2) DEFAULT 0,
  PRIMARY KEY (order_id, product_id));
CREATE TABLE app.page_views (customer_id bigint, url text, ip_address inet, viewed_at timestamptz);

CREATE VIEW staging.customers AS
SELECT id AS customer_id, lower(email) AS email, concat_ws(' ', first_name, last_name) AS full_name,
       extract(year FROM age(birth_date))::integer AS age, country, wants_newsletter,
       created_at::date AS joined_on
FROM app.customers;
CREATE VIEW staging.sales AS
SELECT o.id AS order_id, o.customer_id, l.product_id, o.placed_at::date AS sold_on, l.quantity,
       l.quantity * l.unit_price - l.discount AS net_amount
FROM app.orders o JOIN app.order_lines l ON l.order_id = o.id WHERE o.status <> 'cancelled';
CREATE VIEW staging.visits AS
SELECT customer_id, viewed_at::date AS visited_on, count(url) AS pages
FROM app.page_views GROUP BY 1, 2;

CREATE MATERIALIZED VIEW marts.customer_360 AS
SELECT c.customer_id, c.email, c.full_name, c.age, c.country, c.wants_newsletter, c.joined_on,
       s.orders, s.lifetime_value, s.last_order_on, v.last_visit_on
FROM staging.customers c
LEFT JOIN (SELECT customer_id, count(DISTINCT order_id) AS orders, sum(net_amount) AS lifetime_value,
                  max(sold_on) AS last_order_on FROM staging.sales GROUP BY 1) s USING (customer_id)
LEFT JOIN (SELECT customer_id, max(visited_on) AS last_visit_on FROM staging.visits GROUP BY 1) v
  USING (customer_id);
CREATE VIEW marts.daily_revenue AS
SELECT sold_on, country, sum(net_amount) AS revenue, count(DISTINCT order_id) AS orders
FROM staging.sales JOIN staging.customers USING (customer_id) GROUP BY 1, 2;
CREATE VIEW marts.product_margins AS
SELECT sku, title, sum(net_amount) AS revenue, sum(net_amount - quantity * unit_cost) AS margin
FROM staging.sales JOIN app.products ON id = product_id GROUP BY 1, 2;
CREATE VIEW marts.newsletter_audience AS
SELECT format('%s <%s>', full_name, email) AS recipient, country, lifetime_value > 1000 AS is_vip
FROM marts.customer_360 WHERE wants_newsletter;

COMMENT ON SCHEMA app IS 'What the web shop writes.';
COMMENT ON SCHEMA staging IS 'Cleaned and renamed, with no business logic.';
COMMENT ON SCHEMA marts IS 'What reports and models may read.';
COMMENT ON TABLE app.customers IS 'One row for each account, from sign-up on.';
COMMENT ON TABLE app.orders IS 'Orders that customers have placed, cancelled ones included.';
COMMENT ON TABLE app.order_lines IS 'The products of each order, at the price that was paid.';
COMMENT ON TABLE app.products IS 'Everything that is or was on sale.';
COMMENT ON TABLE app.page_views IS 'The clickstream of customers who are logged in.';
COMMENT ON VIEW staging.customers IS 'Customers with tidy names and addresses.';
COMMENT ON VIEW staging.sales IS 'One row for each product sold.';
COMMENT ON VIEW staging.visits IS 'Pages seen by each customer on each day.';
COMMENT ON VIEW marts.daily_revenue IS 'Net revenue and orders by day and country.';
COMMENT ON VIEW marts.product_margins IS 'What each product has earned over its cost.';
COMMENT ON VIEW marts.newsletter_audience IS 'Customers who have agreed to get the newsletter.';
COMMENT ON COLUMN app.customers.email IS 'The login, and where receipts go.';
COMMENT ON COLUMN app.customers.country IS 'ISO 3166 code of the billing address.';
COMMENT ON COLUMN marts.customer_360.customer_id IS 'The account in the web shop.';
COMMENT ON COLUMN marts.customer_360.email IS 'In lower case.';
COMMENT ON COLUMN marts.customer_360.age IS 'In whole years, at the last refresh.';
COMMENT ON COLUMN marts.customer_360.country IS 'Where the customer is billed.';
COMMENT ON COLUMN marts.customer_360.orders IS 'Cancelled orders do not count.';
COMMENT ON COLUMN marts.customer_360.lifetime_value IS 'Net amount of all orders, in euros.';
COMMENT ON COLUMN marts.customer_360.last_visit_on IS 'Null if the customer never logged in.';

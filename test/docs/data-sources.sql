-- What home knows after "tenant create sales --on east". SQL never connects to a data source.
SELECT metagraph.add_data_source('east', 'postgresql://db2.example.com/catalog');
SELECT metagraph.place_tenant('sales', 'east');

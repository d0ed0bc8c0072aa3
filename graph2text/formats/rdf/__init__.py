"""RDF, and the results of SPARQL queries."""

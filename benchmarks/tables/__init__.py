"""RuleListClassifier beside other learners of small models."""

"""Model-judged rubric questions: the prompt, the answers, their evidence and the certificate."""

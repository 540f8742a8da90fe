"""The Advanced page of a template."""
